// The last three arguments of every clGet*Info function.
#pragma once

#include "support/Ref.h"

#include <CL/cl.h>

#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cruller::api {

class InfoWriter {
public:
  InfoWriter(size_t capacity, void* value, size_t* sizeResult)
      : capacity_(capacity), value_(value), sizeResult_(sizeResult) {}

  /// The type is always spelled out, as the specification gives it: write<cl_uint>(3).
  template <class T>
  void write(std::type_identity_t<T> value) {
    writeBytes(&value, sizeof(T));
  }
  /// With its terminator.
  void write(std::string_view text);
  template <class T>
  void writeList(std::span<const std::type_identity_t<T>> items) {
    writeBytes(items.data(), items.size_bytes());
  }
  template <class T>
  void writeHandles(std::span<const Ref<T>> objects) {
    std::vector<void*> handles;
    for (const auto& object : objects) handles.push_back(object->handle());
    writeList<void*>(handles);
  }

  /// For an answer of `size` bytes that the caller fills in itself: where it goes, or null.
  void* reserve(size_t size);

  /// For the default case of a query's switch.
  [[noreturn]] static void unknown(cl_uint name);

private:
  void writeBytes(const void* bytes, size_t size);

  size_t capacity_;
  void* value_;
  size_t* sizeResult_;
};

} // namespace cruller::api

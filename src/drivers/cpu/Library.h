#pragma once

#include "support/Files.h"

#include <sys/types.h>

namespace cruller::cpu {

/// A shared object, loaded by the system's loader so that debuggers and profilers know of it.
class Library {
public:
  Library() = default;
  Library(const Library&) = delete;
  ~Library();

  /// False where the file cannot be loaded, as from a noexec folder. With `alone`, also where it is
  /// loaded already, since the two would share their variables.
  bool open(const std::string& path, bool alone);
  /// Throws CL_OUT_OF_RESOURCES.
  void openInMemory(std::string_view file);

  /// Throws CL_INVALID_BINARY.
  template <class T>
  T* find(const std::string& symbol) const {
    return reinterpret_cast<T*>(address(symbol));
  }

private:
  void* address(const std::string& symbol) const;

  void* handle_ = nullptr;
  Descriptor memory_;
  /// Of that file.
  std::pair<dev_t, ino_t> identity_;
};

} // namespace cruller::cpu

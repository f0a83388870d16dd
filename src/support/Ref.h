#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

namespace cruller {

/// An owning pointer to an object that counts its own references through ref() and unref().
template <class T>
class Ref {
public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* object) : object_(object) {
    if (object_) object_->ref();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <std::derived_from<T> U>
  Ref(Ref<U> other) : object_(other.detach()) {}
  ~Ref() {
    if (object_) object_->unref();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  /// Takes over a reference that the caller holds.
  static Ref adopt(T* object) {
    Ref result;
    result.object_ = object;
    return result;
  }

  /// Hands the reference to the caller.
  [[nodiscard]] T* detach() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

private:
  T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> makeRef(Args&&... args) {
  return Ref<T>::adopt(new T(std::forward<Args>(args)...));
}

} // namespace cruller

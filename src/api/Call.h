// What every entry point is made of: the error boundary, and the way from handles to objects.
#pragma once

#include "core/Context.h"
#include "support/Error.h"

#include <span>
#include <type_traits>

namespace cruller::api {
namespace detail {

/// The context of the first object that the current call looked up. It hears of the call's error.
inline constinit thread_local const core::Context* calledContext = nullptr;

/// Calls nest when the application's callbacks use the API.
class CallScope {
public:
  ~CallScope() { current_ = outer_; }

private:
  const core::Context*& current_ = calledContext;
  const core::Context* outer_ = std::exchange(current_, nullptr);
};

/// Reports the exception being handled, and returns its code.
[[gnu::cold]] cl_int reportError(const char* function);

[[noreturn, gnu::cold]] void refuseHandle(cl_int code, const void* handle, const char* typeName,
                                          bool seemsDestroyed);

/// Tells the checker, if it is on, of a reference that the application gains or gives up.
void countReference(const char* typeName, int change);

} // namespace detail

/// The error boundary of an entry point that returns a code.
template <class Body>
cl_int call(Body&& body, const char* function = __builtin_FUNCTION()) {
  static_assert(std::is_void_v<std::invoke_result_t<Body>>);
  detail::CallScope scope;
  try {
    body();
    return CL_SUCCESS;
  } catch (const std::exception&) {
    return detail::reportError(function);
  }
}

/// Gives the application a reference to an object.
template <class T>
auto* publish(const Ref<T>& object) {
  object->retain();
  detail::countReference(T::typeName, 1);
  return object->handle();
}

/// The error boundary of an entry point that returns a pointer, and its code through a parameter.
template <class Body>
auto produce(cl_int* errorCode, Body&& body, const char* function = __builtin_FUNCTION()) {
  decltype(body()) result = nullptr;
  cl_int code = call([&] { result = body(); }, function);
  if (errorCode) *errorCode = code;
  return result;
}

/// The same for one that returns a new object, which `body` returns as a Ref.
template <class Body>
auto create(cl_int* errorCode, Body&& body, const char* function = __builtin_FUNCTION()) {
  return produce(errorCode, [&] { return publish(body()); }, function);
}

template <class H>
bool isValid(const H* handle) {
  return handle && handle->tag == H::liveTag;
}

/// The object behind a handle. `invalid` is the code for a handle that is null, released or of
/// another type.
template <class H>
typename H::Class& get(H* handle, cl_int invalid = H::invalid) {
  if (!isValid(handle)) [[unlikely]]
    detail::refuseHandle(invalid, handle, H::typeName,
                         handle && handle->tag == core::Tag::Destroyed);
  auto& object = static_cast<typename H::Class&>(*handle);
  if constexpr (std::is_same_v<H, _cl_context>) {
    if (!detail::calledContext) detail::calledContext = &object;
  } else if constexpr (requires { object.context(); }) {
    if (!detail::calledContext) detail::calledContext = &object.context();
  }
  return object;
}

/// The same, for an object that must belong to `context`.
template <class H>
typename H::Class& get(H* handle, const core::Context& context) {
  auto& object = get(handle);
  if constexpr (std::is_same_v<H, _cl_device_id>) {
    require(context.has(object), CL_INVALID_DEVICE, "the device is not one of the context's");
  } else {
    require(&object.context() == &context, CL_INVALID_CONTEXT, "the {} belongs to another context",
            H::typeName);
  }
  return object;
}

/// A list that is given as a count and a pointer, and may be absent as 0 and NULL.
template <class T>
std::span<T> list(size_t count, T* items, const char* name, cl_int invalid = CL_INVALID_VALUE) {
  require((count == 0) == (items == nullptr), invalid, "{} is {}NULL, but its length is {}", name,
          items ? "not " : "", count);
  return {items, count};
}

/// The body of each clRetain* function.
template <class H>
cl_int retain(H* handle, const char* function = __builtin_FUNCTION()) {
  return call(
      [&] {
        get(handle).retain();
        detail::countReference(H::typeName, 1);
      },
      function);
}

/// The body of each clRelease* function.
template <class H>
cl_int release(H* handle, const char* function = __builtin_FUNCTION()) {
  return call(
      [&] {
        require(get(handle).release(), H::invalid, "the {} was released more often than retained",
                H::typeName);
        detail::countReference(H::typeName, -1);
      },
      function);
}

/// The body of each clSet*DestructorCallback function.
template <class H>
cl_int addDestructorCallback(H* handle, void(CL_CALLBACK* notify)(H*, void*), void* userData,
                             const char* function = __builtin_FUNCTION()) {
  return call(
      [&] {
        auto& object = get(handle);
        require(notify, CL_INVALID_VALUE, "pfn_notify is NULL");
        object.destructorCallbacks().add([=] { notify(handle, userData); });
      },
      function);
}

} // namespace cruller::api

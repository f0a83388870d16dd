// Records API calls in the log and the trace. The dispatch table leads here only while one of them
// is on, so that they cost nothing otherwise.
#pragma once

#include "support/Thread.h"

#include <CL/cl.h>

#include <span>
#include <type_traits>

namespace cruller::api {

struct Signature {
  const char* function;
  /// Their names, separated by spaces.
  const char* parameters;
};

/// An argument or a result, with as much of its type as is needed to show it.
struct Value {
  enum class Kind { None, Signed, Unsigned, Pointer, Text };

  Value() = default;
  template <std::integral T>
  Value(T number) : kind(std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned), bits(number) {}
  template <class T>
  Value(T* pointer)
      : kind(std::is_same_v<T, const char> ? Kind::Text : Kind::Pointer),
        bits(reinterpret_cast<uintptr_t>(pointer)) {}

  Kind kind = Kind::None;
  uint64_t bits = 0;
};

void recordCall(const Signature& signature, std::span<const Value> arguments, Value result,
                uint64_t start) noexcept;

/// Recorded<clFinish>::call has the type of clFinish.
template <auto function>
struct Recorded;

template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct Recorded<function> {
  static inline Signature signature;

  static Result call(Arguments... arguments) {
    const std::array<Value, sizeof...(Arguments)> values{arguments...};
    const uint64_t start = now();
    if constexpr (std::is_void_v<Result>) {
      function(arguments...);
      recordCall(signature, values, {}, start);
    } else {
      const Result result = function(arguments...);
      recordCall(signature, values, result, start);
      return result;
    }
  }
};

} // namespace cruller::api

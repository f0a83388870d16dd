// The three kinds of failure: the application's mistake or bad luck (Error), the driver's own bug
// (internalError), and a state from which the process cannot go on (fatalError).
#pragma once

#include <CL/cl.h>
#include <fmt/core.h>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cruller {

/// Travels to the API boundary, which returns the code and reports the message.
class Error : public std::runtime_error {
public:
  Error(cl_int code, const std::string& message) : std::runtime_error(message), code_(code) {}
  cl_int code() const { return code_; }

private:
  cl_int code_;
};

/// Such as "CL_INVALID_VALUE"; the number itself where it has no name.
std::string errorName(cl_int code);

/// The Error that stands for the exception being handled, whatever its type.
Error currentError();

[[noreturn, gnu::cold]] void vfail(cl_int code, fmt::string_view format, fmt::format_args args);

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(cl_int code, fmt::format_string<Args...> format,
                                                 Args&&... args) {
  vfail(code, format, fmt::make_format_args(args...));
}

/// The message names the argument and the rule. The API boundary adds the function.
template <class... Args>
void require(bool condition, cl_int code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) [[unlikely]]
    fail<Args...>(code, format, std::forward<Args>(args)...);
}

/// Prints a backtrace that blames the driver, and fails the call with CL_OUT_OF_RESOURCES.
[[noreturn, gnu::cold]] void
internalError(std::string_view what, std::source_location where = std::source_location::current());

/// Prints the same, and aborts.
[[noreturn, gnu::cold]] void
fatalError(std::string_view what, std::source_location where = std::source_location::current());

inline void invariant(bool condition, std::string_view what,
                      std::source_location where = std::source_location::current()) {
  if (!condition) [[unlikely]]
    internalError(what, where);
}

} // namespace cruller

/// Called on every API error, for `break cruller_breakpoint`.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void
cruller_breakpoint(const char* function, cl_int code, const char* message);

#include "api/Call.h"

#include "check/Calls.h"
#include "support/Log.h"

namespace cruller::api {

cl_int detail::reportError(const char* function) {
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  try {
    Error error = currentError();
    code = error.code();
    std::string message = fmt::format("{}: {} ({})", function, error.what(), errorName(code));
    CRULLER_LOG(Error, Api, "{}", message);
    if (check::enabled()) check::callFailed(function, code, message);
    cruller_breakpoint(function, code, message.c_str());
    if (calledContext) calledContext->notify(message);
  } catch (const std::bad_alloc&) {
    cruller_breakpoint(function, code, "out of host memory");
  }
  return code;
}

void detail::refuseHandle(cl_int code, const void* handle, const char* typeName,
                          bool seemsDestroyed) {
  fail(code, "{} is not a valid {}{}", handle, typeName,
       seemsDestroyed ? ", and seems to have been released" : "");
}

void detail::countReference(const char* typeName, int change) {
  if (check::enabled()) check::countReference(typeName, change);
}

} // namespace cruller::api

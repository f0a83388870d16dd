#include "support/Error.h"

#include "support/Backtrace.h"
#include "support/Log.h"

#include <cstdio>
#include <cstdlib>
#include <system_error>

void cruller_breakpoint(const char* function, cl_int code, const char* message) {
  // Keeps the call and its arguments from being optimised away.
  asm volatile("" : : "r"(function), "r"(code), "r"(message) : "memory");
}

namespace cruller {
namespace {

void blameTheDriver(log::Level level, std::string_view what, std::source_location where) {
  std::string report =
      fmt::format("{} error: {}\nThis is a fault in the Cruller driver, not in the application.{}",
                  level == log::Level::Fatal ? "fatal" : "internal", what, currentBacktrace());
  log::announce(level, log::Category::Api, report, where);
}

} // namespace

std::string errorName(cl_int code) {
#define NAME(name)                                                                                 \
  case name: return #name
  switch (code) {
    NAME(CL_SUCCESS);
    NAME(CL_DEVICE_NOT_FOUND);
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    NAME(CL_MEM_COPY_OVERLAP);
    NAME(CL_IMAGE_FORMAT_MISMATCH);
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_MAP_FAILURE);
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_COMPILE_PROGRAM_FAILURE);
    NAME(CL_LINKER_NOT_AVAILABLE);
    NAME(CL_LINK_PROGRAM_FAILURE);
    NAME(CL_DEVICE_PARTITION_FAILED);
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_DEVICE_TYPE);
    NAME(CL_INVALID_PLATFORM);
    NAME(CL_INVALID_DEVICE);
    NAME(CL_INVALID_CONTEXT);
    NAME(CL_INVALID_QUEUE_PROPERTIES);
    NAME(CL_INVALID_COMMAND_QUEUE);
    NAME(CL_INVALID_HOST_PTR);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    NAME(CL_INVALID_IMAGE_SIZE);
    NAME(CL_INVALID_SAMPLER);
    NAME(CL_INVALID_BINARY);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_PROGRAM);
    NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    NAME(CL_INVALID_KERNEL_NAME);
    NAME(CL_INVALID_KERNEL_DEFINITION);
    NAME(CL_INVALID_KERNEL);
    NAME(CL_INVALID_ARG_INDEX);
    NAME(CL_INVALID_ARG_VALUE);
    NAME(CL_INVALID_ARG_SIZE);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_DIMENSION);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_WORK_ITEM_SIZE);
    NAME(CL_INVALID_GLOBAL_OFFSET);
    NAME(CL_INVALID_EVENT_WAIT_LIST);
    NAME(CL_INVALID_EVENT);
    NAME(CL_INVALID_OPERATION);
    NAME(CL_INVALID_GL_OBJECT);
    NAME(CL_INVALID_BUFFER_SIZE);
    NAME(CL_INVALID_MIP_LEVEL);
    NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    NAME(CL_INVALID_PROPERTY);
    NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    NAME(CL_INVALID_COMPILER_OPTIONS);
    NAME(CL_INVALID_LINKER_OPTIONS);
    NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
    NAME(CL_INVALID_PIPE_SIZE);
    NAME(CL_INVALID_DEVICE_QUEUE);
    NAME(CL_INVALID_SPEC_ID);
    NAME(CL_MAX_SIZE_RESTRICTION_EXCEEDED);
  default: return std::to_string(code);
  }
#undef NAME
}

Error currentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {CL_OUT_OF_HOST_MEMORY, "out of host memory"};
  } catch (const std::length_error&) {
    return {CL_OUT_OF_HOST_MEMORY, "out of host memory"};
  } catch (const std::system_error& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  } catch (const std::exception& error) {
    blameTheDriver(log::Level::Error, error.what(), std::source_location::current());
    return {CL_OUT_OF_RESOURCES, error.what()};
  }
}

void vfail(cl_int code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

void internalError(std::string_view what, std::source_location where) {
  blameTheDriver(log::Level::Error, what, where);
  fail(CL_OUT_OF_RESOURCES, "internal error: {}", what);
}

void fatalError(std::string_view what, std::source_location where) {
  blameTheDriver(log::Level::Fatal, what, where);
  std::abort();
}

} // namespace cruller

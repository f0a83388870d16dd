#include "api/CallLog.h"
#include "api/Platform.h"
#include "support/Log.h"
#include "support/Trace.h"

#include <cstring>

namespace cruller::api {
namespace {

/// For the extensions that the platform does not list. The loader calls these slots unchecked.
template <class Result, class... Arguments>
Result refuse([[maybe_unused]] Arguments... arguments) {
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* errorCode = std::get<sizeof...(Arguments) - 1>(std::tie(arguments...)))
      *errorCode = CL_INVALID_OPERATION;
    return nullptr;
  } else {
    return CL_INVALID_OPERATION;
  }
}

template <class... Slots>
void refuseAll(Slots&... slots) {
  ((slots = refuse), ...);
}

} // namespace

const cl_icd_dispatch* buildDispatchTable() {
  static cl_icd_dispatch table;

  // That is right for all that return a code, and for the slots that only Windows gives a type.
  std::array<cl_int (*)(), sizeof table / sizeof(void*)> refusals;
  refusals.fill(refuse<cl_int>);
  std::memcpy(&table, refusals.data(), sizeof table);
  refuseAll(table.clCreateFromGLBuffer, table.clCreateFromGLTexture, table.clCreateFromGLTexture2D,
            table.clCreateFromGLTexture3D, table.clCreateFromGLRenderbuffer,
            table.clCreateEventFromGLsyncKHR, table.clCreateFromEGLImageKHR,
            table.clCreateEventFromEGLSyncKHR);

  const bool recorded = trace::enabled() || log::enabled(log::Level::Info, log::Category::Api);
#define ENTRY(function, parameters)                                                                \
  table.function = recorded ? Recorded<function>::call : function;                                 \
  Recorded<function>::signature = {#function, parameters};
#include "api/EntryPoints.def"
#undef ENTRY
  table.clGetKernelSubGroupInfoKHR = table.clGetKernelSubGroupInfo;
  return &table;
}

} // namespace cruller::api

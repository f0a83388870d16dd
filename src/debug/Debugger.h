// Which debugger, if any, watches this process.
#pragma once

namespace cruller::debug {

enum class Debugger {
  None,
  Gdb,
  CudaGdb,
  Lldb,
  Rr,
  Unknown, ///< CRULLER_DEBUG=on with none attached: one may come later, or read a core file.
};

/// The debugger that a context made now works for, as CRULLER_DEBUG and the calling thread's tracer
/// decide. Tracers that are not debuggers, such as strace, do not count.
Debugger detectDebugger();

} // namespace cruller::debug

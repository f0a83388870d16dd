#include "debug/Debugger.h"

#include "support/Log.h"
#include "support/Settings.h"

#include <fstream>

namespace cruller::debug {
namespace {

/// The name of the calling thread's tracer. Empty if there is none.
std::string tracerName() {
  constexpr std::string_view key = "TracerPid:\t";
  std::ifstream status("/proc/thread-self/status");
  std::string line;
  while (std::getline(status, line) && !line.starts_with(key)) {
  }
  std::string name;
  if (line.starts_with(key))
    std::getline(std::ifstream("/proc/" + line.substr(key.size()) + "/comm"), name);
  return name;
}

/// By prefix, which takes in gdbserver, gdb-multiarch, lldb-server and cuda-gdb-minimal.
Debugger debuggerNamed(std::string_view name) {
  if (name.starts_with("gdb")) return Debugger::Gdb;
  if (name.starts_with("cuda-gdb")) return Debugger::CudaGdb;
  if (name.starts_with("lldb")) return Debugger::Lldb;
  if (name.starts_with("rr")) return Debugger::Rr;
  return Debugger::None;
}

} // namespace

Debugger detectDebugger() {
  if (settings().debug == Switch::Off) return Debugger::None;
  std::string tracer = tracerName();
  Debugger debugger = debuggerNamed(tracer);
  if (!tracer.empty())
    CRULLER_LOG(Info, Debugger, "traced by {}, which is {} debugger", tracer,
                debugger == Debugger::None ? "no known" : "a");
  return debugger == Debugger::None && settings().debug == Switch::On ? Debugger::Unknown
                                                                      : debugger;
}

} // namespace cruller::debug

cruller_runtime_component(
  support
  Backtrace.cpp
  Cache.cpp
  Error.cpp
  Files.cpp
  Format.cpp
  HostMemory.cpp
  Log.cpp
  Machine.cpp
  Settings.cpp
  Thread.cpp
  Trace.cpp
  USES backtrace cruller_binary)

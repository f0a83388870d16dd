cruller_runtime_component(
  support
  Backtrace.cpp
  Error.cpp
  Format.cpp
  Log.cpp
  Settings.cpp
  USES backtrace)

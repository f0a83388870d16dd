cruller_runtime_component(
  support
  Backtrace.cpp
  Cache.cpp
  Error.cpp
  Files.cpp
  Format.cpp
  Log.cpp
  Settings.cpp
  USES backtrace cruller_binary)

cruller_runtime_component(
  check
  Bounds.cpp
  Calls.cpp
  Findings.cpp
  GroupHooks.cpp
  Hooks.cpp
  Host.cpp
  Launch.cpp
  MemoryHooks.cpp
  PipeHooks.cpp
  Quarantine.cpp
  Releases.cpp
  Reports.cpp
  SharedMemory.cpp
  Tracking.cpp
  Worker.cpp
  USES cruller_support)

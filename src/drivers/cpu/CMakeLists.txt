set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

cruller_runtime_component(
  cpu_driver
  Batch.cpp
  CheckedLaunch.cpp
  CpuDevice.cpp
  FiberStacks.cpp
  Function.cpp
  Library.cpp
  Meetings.cpp
  Module.cpp
  PlainGroup.cpp
  PlainLaunch.cpp
  Pool.cpp
  Tiling.cpp
  Transfers.cpp
  Workspace.cpp
  USES cruller_check cruller_drivers cruller_enqueue cruller_hostlib Boost::context)

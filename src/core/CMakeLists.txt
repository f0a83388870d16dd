cruller_runtime_component(
  core
  Context.cpp
  Device.cpp
  USES cruller_drivers)

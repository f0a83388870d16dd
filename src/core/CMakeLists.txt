cruller_runtime_component(
  core
  Context.cpp
  Device.cpp
  Program.cpp
  USES cruller_builder cruller_drivers)

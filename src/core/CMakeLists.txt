cruller_runtime_component(
  core
  Command.cpp
  Context.cpp
  DataStore.cpp
  Device.cpp
  Event.cpp
  Image.cpp
  Kernel.cpp
  KernelLaunch.cpp
  Memory.cpp
  Program.cpp
  Queue.cpp
  Region.cpp
  Runners.cpp
  Scheduler.cpp
  Transfers.cpp
  USES cruller_builder cruller_drivers cruller_hostlib)

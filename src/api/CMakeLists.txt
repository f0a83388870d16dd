cruller_runtime_component(
  api
  Call.cpp
  Info.cpp
  Program.cpp
  USES cruller_core)

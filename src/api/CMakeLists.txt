cruller_runtime_component(
  api
  Call.cpp
  Info.cpp
  USES cruller_core)

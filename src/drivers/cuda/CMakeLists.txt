# The CPU's threads fill and drain the staging buffers.
cruller_runtime_component(
  cuda_driver
  Api.cpp
  CudaDevice.cpp
  Discovery.cpp
  Gpu.cpp
  Graph.cpp
  Grids.cpp
  ImageView.cpp
  Jit.cpp
  Launch.cpp
  Memory.cpp
  Module.cpp
  Parameters.cpp
  Staging.cpp
  Stream.cpp
  Timeline.cpp
  Transfers.cpp
  USES cruller_builder cruller_cpu_driver cruller_drivers cruller_hostlib)

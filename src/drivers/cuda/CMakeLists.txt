# The CPU's threads fill and drain the staging buffers.
cruller_runtime_component(
  cuda_driver
  Api.cpp
  CudaDevice.cpp
  Discovery.cpp
  Gpu.cpp
  Grids.cpp
  Jit.cpp
  Module.cpp
  Staging.cpp
  Stream.cpp
  Timeline.cpp
  Transfers.cpp
  USES cruller_builder cruller_cpu_driver cruller_drivers)

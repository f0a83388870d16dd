add_library(cruller_abi INTERFACE)
target_include_directories(cruller_abi INTERFACE .)

# The Khronos headers, with the entry points of every version.
add_library(cruller_opencl INTERFACE)
target_compile_definitions(cruller_opencl INTERFACE CL_TARGET_OPENCL_VERSION=300)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(cruller_opencl INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()

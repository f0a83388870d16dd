#include "drivers/Capabilities.h"

namespace cruller::drivers {

std::vector<std::string> Capabilities::extensions() const {
  std::vector<std::string> names{"cl_khr_icd",
                                 "cl_khr_byte_addressable_store",
                                 "cl_khr_global_int32_base_atomics",
                                 "cl_khr_global_int32_extended_atomics",
                                 "cl_khr_local_int32_base_atomics",
                                 "cl_khr_local_int32_extended_atomics"};
  if (hasInt64Atomics)
    names.insert(names.end(), {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
  if (hasFp16) names.emplace_back("cl_khr_fp16");
  if (hasFp64) names.emplace_back("cl_khr_fp64");
  if (hasImages)
    names.insert(names.end(),
                 {"cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"});
  return names;
}

std::vector<std::string> Capabilities::features() const {
  std::vector<std::string> names{"__opencl_c_int64"};
  if (hasFp64) names.emplace_back("__opencl_c_fp64");
  if (hasImages)
    names.insert(names.end(), {"__opencl_c_images", "__opencl_c_3d_image_writes",
                               "__opencl_c_read_write_images"});
  return names;
}

} // namespace cruller::drivers

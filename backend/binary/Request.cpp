#include "binary/Request.h"

namespace cruller::binary {

DeviceProfile profileOf(Target target) {
  return {std::move(target),
          {
              "cl_khr_3d_image_writes",
              "cl_khr_byte_addressable_store",
              "cl_khr_depth_images",
              "cl_khr_fp16",
              "cl_khr_fp64",
              "cl_khr_global_int32_base_atomics",
              "cl_khr_global_int32_extended_atomics",
              "cl_khr_image2d_from_buffer",
              "cl_khr_int64_base_atomics",
              "cl_khr_int64_extended_atomics",
              "cl_khr_local_int32_base_atomics",
              "cl_khr_local_int32_extended_atomics",
              "__opencl_c_3d_image_writes",
              "__opencl_c_fp64",
              "__opencl_c_images",
              "__opencl_c_int64",
              "__opencl_c_read_write_images",
          }};
}

} // namespace cruller::binary

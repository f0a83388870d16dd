#include "drivers/Capabilities.h"

#include "support/SpirvTranslator.h"

#include <algorithm>

namespace cruller::drivers {
namespace {

std::vector<std::string> namesWith(std::string_view prefix, const binary::DeviceProfile& profile) {
  std::vector<std::string> names = profile.extensions;
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
  return names;
}

} // namespace

bool Capabilities::has(std::string_view name) const {
  return std::ranges::find(profile.extensions, name) != profile.extensions.end();
}

bool Capabilities::hasOpenClC2() const {
  constexpr std::string_view required[] = {"__opencl_c_atomic_order_acq_rel",
                                           "__opencl_c_atomic_order_seq_cst",
                                           "__opencl_c_atomic_scope_all_devices",
                                           "__opencl_c_atomic_scope_device",
                                           "__opencl_c_device_enqueue",
                                           "__opencl_c_generic_address_space",
                                           "__opencl_c_pipes",
                                           "__opencl_c_program_scope_global_variables",
                                           "__opencl_c_read_write_images",
                                           "__opencl_c_work_group_collective_functions"};
  return hasNonUniformGroups &&
         std::ranges::all_of(required, [&](std::string_view name) { return has(name); });
}

std::vector<std::string> Capabilities::extensions() const {
  std::vector<std::string> names = namesWith("cl_", profile);
  names.emplace_back("cl_khr_icd");
  if (has("__opencl_c_generic_address_space")) names.emplace_back("cl_ext_cxx_for_opencl");
  if (spirvTranslator())
    names.insert(names.end(),
                 {"cl_khr_expect_assume", "cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                  "cl_khr_spirv_no_integer_wrap_decoration"});
  return names;
}

std::vector<std::string> Capabilities::features() const {
  return namesWith("__opencl_c_", profile);
}

} // namespace cruller::drivers

#include "drivers/Capabilities.h"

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

std::vector<std::string> Capabilities::extensions() const {
  std::vector<std::string> names = namesWith("cl_", profile);
  names.emplace_back("cl_khr_icd");
  return names;
}

std::vector<std::string> Capabilities::features() const {
  return namesWith("__opencl_c_", profile);
}

} // namespace cruller::drivers

#include "api/Platform.h"

#include "api/Call.h"
#include "api/Info.h"
#include "drivers/cpu/CpuDevice.h"
#include "drivers/cuda/CudaDevice.h"
#include "support/Settings.h"
#include "support/Text.h"
#include "support/Trace.h"

using namespace cruller;

namespace {

std::vector<std::unique_ptr<drivers::Device>> discoverDevices() {
  const auto kinds = split(settings().devices, ',');
  auto isWanted = [&](std::string_view kind) {
    return kinds.empty() || std::ranges::find(kinds, kind) != kinds.end();
  };
  std::vector<std::unique_ptr<drivers::Device>> devices;
  if (isWanted("cpu")) devices.push_back(cpu::createDevice());
  for (const auto& device : devices)
    CRULLER_LOG(Info, Device, "{} device: {}, {} compute units", device->capabilities().kind,
                device->capabilities().name, device->capabilities().computeUnits);
  // After the CPU, which any debugger can enter, and so is the default.
  if (isWanted("cuda"))
    for (auto& gpu : cuda::createDevices()) devices.push_back(std::move(gpu));
  if (devices.empty())
    log::announce(log::Level::Warning, log::Category::Device,
                  fmt::format("no device is of the kind \"{}\" (kinds are cpu and cuda); `cruller "
                              "doctor` says what is usable",
                              settings().devices));
  return devices;
}

/// Those that every device has, which are a GPU's. The loader asks for them, so no device is
/// consulted.
std::vector<std::string> platformExtensions() {
  return drivers::Capabilities{.profile = binary::profileOf({binary::Architecture::Nvptx})}
      .extensions();
}

} // namespace

core::Platform& api::platform() {
  static core::Platform& instance = *[] {
    log::start();
    trace::start();
    core::dispatchTable = buildDispatchTable();
    return new core::Platform(discoverDevices());
  }();
  return instance;
}

std::vector<Ref<core::Device>> api::devicesOfType(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && !(type & ~known)), CL_INVALID_DEVICE_TYPE,
          "device_type {:#x} is not a set of device types", type);
  std::vector<Ref<core::Device>> found;
  for (const Ref<core::Device>& device : platform().devices()) {
    const bool isDefault = device == platform().devices().front();
    if (type & device->driver().type() || (isDefault && type & CL_DEVICE_TYPE_DEFAULT))
      found.push_back(device);
  }
  return found;
}

std::string_view api::driverVersion() { return CRULLER_VERSION; }

std::string api::openClVersion() { return fmt::format("OpenCL 3.0 Cruller {}", driverVersion()); }

std::vector<cl_name_version> api::withVersion(std::span<const std::string> names,
                                              cl_version version) {
  std::vector<cl_name_version> list;
  for (const std::string& name : names) {
    list.push_back({name == "cl_khr_integer_dot_product" ? CL_MAKE_VERSION(2, 0, 0) : version});
    name.copy(list.back().name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
  }
  return list;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return api::call([&] {
    require(platforms || count, CL_INVALID_VALUE, "platforms and num_platforms are both NULL");
    require(!platforms || capacity != 0, CL_INVALID_VALUE, "num_entries is 0");
    core::Platform& platform = api::platform();
    if (platforms) *platforms = platform.handle();
    if (count) *count = 1;
  });
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void* value, size_t* size) {
  return api::call([&] {
    if (platform) api::get(platform);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_PLATFORM_PROFILE: return out.write("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return out.write(api::openClVersion());
    case CL_PLATFORM_NUMERIC_VERSION: return out.write<cl_version>(api::numericOpenClVersion);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return out.write("Cruller");
    case CL_PLATFORM_EXTENSIONS: return out.write(join(platformExtensions(), " "));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return out.writeList<cl_name_version>(
          api::withVersion(platformExtensions(), CL_MAKE_VERSION(1, 0, 0)));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return out.write<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return out.write("CRULLER");
    default: out.unknown(name);
    }
  });
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* function) {
  return api::isValid(platform) ? clGetExtensionFunctionAddress(function) : nullptr;
}

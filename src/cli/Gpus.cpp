#include "cli/Gpus.h"

#include "drivers/cuda/CudaDevice.h"
#include "drivers/cuda/Discovery.h"

#include <xf86drm.h>

namespace cruller::cli {
namespace {

namespace fs = std::filesystem;

constexpr unsigned nvidia = 0x10de;

struct Gpu {
  /// 0 for one that is not on PCI.
  unsigned vendor = 0;
  std::string kernelDriver;
  /// Null unless CUDA offers it.
  const drivers::Capabilities* device = nullptr;
};

/// By PCI address, or else by device file.
using Gpus = std::map<std::string, Gpu>;

std::string addressOf(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function);
}

void addDrmDevice(const drmDevice& device, Gpus& gpus) {
  const fs::path node =
      device.nodes[std::countr_zero(static_cast<unsigned>(device.available_nodes))];
  std::error_code unknown;
  Gpu gpu{.kernelDriver =
              fs::read_symlink("/sys/class/drm" / node.filename() / "device/driver", unknown)
                  .filename()};
  std::string place = node;
  if (device.bustype == DRM_BUS_PCI) {
    const drmPciBusInfo& bus = *device.businfo.pci;
    place = addressOf(bus.domain, bus.bus, bus.dev, bus.func);
    gpu.vendor = device.deviceinfo.pci->vendor_id;
  }
  gpus[place] = gpu;
}

Gpus enumerate() {
  Gpus gpus;
  std::array<drmDevicePtr, 64> devices{};
  const int count =
      std::min<int>(drmGetDevices2(0, devices.data(), devices.size()), devices.size());
  for (int i = 0; i < count; ++i) addDrmDevice(*devices[i], gpus);
  drmFreeDevices(devices.data(), count);

  // On servers NVIDIA's driver often runs without its DRM part.
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("/proc/driver/nvidia/gpus", absent))
    gpus[entry.path().filename()] = {nvidia, "nvidia"};
  return gpus;
}

std::string vendorName(unsigned vendor) {
  switch (vendor) {
  case 0: return "a GPU";
  case nvidia: return "NVIDIA";
  case 0x1002: return "AMD";
  case 0x8086: return "Intel";
  default: return fmt::format("vendor {:04x}", vendor);
  }
}

std::string obstacleOf(const Gpu& gpu, const std::string& cudaProblem) {
  if (gpu.device) return gpu.device->unavailableBecause;
  if (gpu.vendor != nvidia) return "Cruller drives only NVIDIA's GPUs";
  if (gpu.kernelDriver != "nvidia") return "Cruller needs NVIDIA's own kernel driver";
  return cudaProblem.empty() ? "CUDA does not offer it to this process" : cudaProblem;
}

} // namespace

std::vector<GpuFinding> findGpus() {
  Gpus gpus = enumerate();
  std::string cudaProblem = cuda::takeCensus().problem;
  const auto devices = cuda::createDevices();
  for (const auto& device : devices) {
    const drivers::Capabilities& capabilities = device->capabilities();
    if (capabilities.pciAddress)
      gpus[std::apply(addressOf, *capabilities.pciAddress)] = {nvidia, "nvidia", &capabilities};
    else
      cudaProblem = capabilities.unavailableBecause;
  }
  if (gpus.empty() && !devices.empty()) return {{"NVIDIA", cudaProblem}};

  std::vector<GpuFinding> findings;
  for (const auto& [place, gpu] : gpus)
    findings.push_back({fmt::format("{} at {}, kernel driver {}",
                                    gpu.device ? gpu.device->name : vendorName(gpu.vendor), place,
                                    gpu.kernelDriver.empty() ? "unknown" : gpu.kernelDriver),
                        obstacleOf(gpu, cudaProblem)});
  return findings;
}

} // namespace cruller::cli

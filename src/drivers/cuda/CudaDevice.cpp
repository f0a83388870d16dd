#include "drivers/cuda/CudaDevice.h"

#include "drivers/cuda/Discovery.h"
#include "drivers/cuda/Grids.h"
#include "drivers/cuda/ImageView.h"
#include "drivers/cuda/Memory.h"
#include "drivers/cuda/Module.h"
#include "drivers/cuda/Stream.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::cuda {
namespace {

using debug::Debugger;

constexpr int oldestComputeMajor = 7;

/// Throws if CUDA cannot start or the GPU is too old, with as much filled in as is known by then.
void describeGpu(int device, drivers::Capabilities& gpu) {
  using enum DeviceAttribute;
  auto attribute = [&](DeviceAttribute name) -> cl_uint { return Gpu::attributeOf(device, name); };
  char name[256] = {};
  check(api().cuDeviceGetName(name, sizeof name - 1, device), "query the GPU");
  gpu.name = name;
  check(api().cuDeviceGetUuid(gpu.uuid.emplace().data(), device), "query the GPU");
  gpu.pciAddress = {attribute(PciDomain), attribute(PciBus), attribute(PciDevice), 0};
  gpu.profile.extensions.insert(gpu.profile.extensions.end(),
                                {"cl_khr_device_uuid", "cl_khr_pci_bus_info"});

  size_t memory = 0;
  check(api().cuDeviceTotalMem(&memory, device), "query the GPU");
  gpu.globalMemorySize = memory;
  // CUDA takes some for itself, so an allocation of all could never succeed.
  gpu.maxAllocationSize = memory / 2 / abi::memoryAlignment * abi::memoryAlignment;
  gpu.computeUnits = attribute(Multiprocessors);
  gpu.clockMegahertz = attribute(ClockKilohertz) / 1000;
  gpu.maxWorkGroupSize = attribute(MaxThreadsPerBlock);
  gpu.maxWorkItemSizes = {attribute(MaxBlockX), attribute(MaxBlockY), attribute(MaxBlockZ)};
  gpu.cacheSize = attribute(L2CacheSize);
  gpu.localMemorySize = attribute(SharedMemoryPerBlock);
  gpu.preferredPitchMultiple = attribute(TexturePitchAlignment);
  gpu.correctsErrors = attribute(EccEnabled);

  const cl_uint major = attribute(ComputeMajor), minor = attribute(ComputeMinor);
  gpu.profile.target.processor = fmt::format("sm_{}{}", major, minor);
  require(major >= oldestComputeMajor, CL_DEVICE_NOT_AVAILABLE,
          "its compute capability is {}.{}, and Cruller needs {}.0", major, minor,
          oldestComputeMajor);
}

class Device final : public drivers::Device {
public:
  explicit Device(int ordinal) : ordinal_(ordinal) {}

  cl_device_type type() const override { return CL_DEVICE_TYPE_GPU; }

  const drivers::Capabilities& capabilities() const override {
    std::call_once(described_, [this] { describe(); });
    return capabilities_;
  }

  bool admits(Debugger debugger) const override {
    return debugger == Debugger::CudaGdb || debugger == Debugger::Unknown;
  }

  std::unique_ptr<drivers::Module> load(std::shared_ptr<const binary::Binary> binary,
                                        bool debugging) override {
    if (!debugging) noteWrongDebugger();
    return std::make_unique<Module>(open().gpu, capabilities(), std::move(binary), debugging);
  }
  std::unique_ptr<drivers::Storage> allocate(size_t size) override {
    return allocateOnDevice(open().gpu, open().staging, size);
  }
  std::unique_ptr<drivers::Storage> allocateShared(size_t size, bool mirrored) override {
    return mirrored ? allocateMirrored(open().gpu, open().staging, size)
                    : allocatePinned(open().gpu, size);
  }
  std::unique_ptr<drivers::ImageView> view(const abi::Image& image) override {
    return std::make_unique<ImageView>(open().gpu, image, drivers::Device::view(image));
  }
  std::unique_ptr<drivers::Stream> createStream() override {
    return cuda::createStream(open().gpu, open().staging);
  }

private:
  struct Open {
    explicit Open(int device) : gpu(device), staging(gpu) {}
    Gpu gpu;
    Staging staging;
  };

  /// It was counted without CUDA's help, so it may turn out to be unusable.
  void describe() const {
    capabilities_ = {.kind = "cuda",
                     .type = CL_DEVICE_TYPE_GPU,
                     .name = "NVIDIA GPU",
                     // Not NVIDIA: applications would pass its driver's private options.
                     .vendor = "Cruller",
                     .vendorId = 0x10de,
                     .preferredWorkGroupMultiple = warpSize,
                     .hasNonUniformGroups = true,
                     .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                     .hasDedicatedLocalMemory = true,
                     .cacheLineSize = 128,
                     // Constant buffers are global memory here. Applications size theirs by this.
                     .maxConstantBufferSize = 16 << 20,
                     .maxParameterSize = abi::parameterBytes - abi::gridBytes,
                     .printfBufferSize = 16 << 20,
                     .profile = binary::profileOf({binary::Architecture::Nvptx})};
    try {
      check(api().cuInit(0), "start CUDA");
      check(api().cuDeviceGet(&device_, ordinal_), "find the GPU");
      describeGpu(device_, capabilities_);
      CRULLER_LOG(Info, Device, "cuda device: {}, {} compute units", capabilities_.name,
                  capabilities_.computeUnits);
    } catch (const Error& error) {
      capabilities_.unavailableBecause = error.what();
      CRULLER_LOG(Warning, Device, "{} is not available: {}", capabilities_.name, error.what());
    }
  }

  Open& open() {
    const std::string& problem = capabilities().unavailableBecause;
    require(problem.empty(), CL_DEVICE_NOT_AVAILABLE, "{}", problem);
    std::lock_guard lock(mutex_);
    if (!open_) open_.emplace(device_);
    return *open_;
  }

  void noteWrongDebugger() const {
    static std::atomic_flag said;
    const Debugger debugger = debug::detectDebugger();
    if (debugger != Debugger::None && !admits(debugger) && !said.test_and_set())
      log::announce(
          log::Level::Info, log::Category::Debugger,
          "GPU kernels run at full speed, since only cuda-gdb can enter them: use `cruller "
          "debug --device cuda`");
  }

  const int ordinal_;
  mutable std::once_flag described_;
  mutable int device_ = 0;
  mutable drivers::Capabilities capabilities_;
  std::mutex mutex_;
  std::optional<Open> open_;
};

} // namespace

std::vector<std::unique_ptr<drivers::Device>> createDevices() {
  const Census census = takeCensus();
  if (census.visible == 0) CRULLER_LOG(Info, Device, "no cuda device: {}", census.problem);
  std::vector<std::unique_ptr<drivers::Device>> devices;
  for (unsigned ordinal = 0; ordinal < census.visible; ++ordinal)
    devices.push_back(std::make_unique<Device>(ordinal));
  return devices;
}

} // namespace cruller::cuda

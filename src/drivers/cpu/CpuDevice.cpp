#include "drivers/cpu/CpuDevice.h"

#include "drivers/cpu/Batch.h"
#include "drivers/cpu/Module.h"
#include "drivers/cpu/Transfers.h"
#include "support/HostMemory.h"
#include "support/Machine.h"
#include "support/Settings.h"
#include "support/Thread.h"

#include <cpuid.h>

#include <cstring>

namespace cruller::cpu {
namespace {

class Storage final : public drivers::Storage {
public:
  explicit Storage(size_t size) : memory_(size) {}

  uint64_t address() const override { return reinterpret_cast<uint64_t>(memory_.data()); }
  void read(size_t offset, std::span<std::byte> to) const override {
    std::copy_n(memory_.data() + offset, to.size(), to.data());
  }
  void write(size_t offset, std::span<const std::byte> from) override {
    std::ranges::copy(from, memory_.data() + offset);
  }

private:
  HostMemory memory_;
};

class Stream final : public drivers::Stream {
public:
  explicit Stream(unsigned threads) : threads_(threads) {}

  void copy(drivers::Place to, drivers::Place from, drivers::Size3 region) override {
    cpu::copy(to, from, region, threads_);
  }
  void fill(drivers::Place to, std::span<const std::byte> pattern, drivers::Size3 region) override {
    cpu::fill(to, pattern, region, threads_);
  }
  void launch(const drivers::Launch& launch) override {
    static_cast<const Function*>(launch.function)->launch(launch, threads_);
  }
  void launchAll(std::span<const drivers::Launch> launches) override {
    launchBatch(launches, threads_);
  }

private:
  const unsigned threads_;
};

class Device final : public drivers::Device {
public:
  explicit Device(drivers::Capabilities capabilities) : capabilities_(std::move(capabilities)) {}

  const drivers::Capabilities& capabilities() const override { return capabilities_; }
  bool admits(debug::Debugger debugger) const override { return debugger != debug::Debugger::None; }

  std::unique_ptr<drivers::Module> load(std::shared_ptr<const binary::Binary> binary,
                                        bool debugging) override {
    return std::make_unique<Module>(std::move(binary), debugging);
  }
  std::unique_ptr<drivers::Storage> allocate(size_t size) override {
    return std::make_unique<Storage>(size);
  }
  std::unique_ptr<drivers::Stream> createStream() override {
    return std::make_unique<Stream>(capabilities_.computeUnits);
  }
  std::unique_ptr<drivers::Device> partition(unsigned computeUnits) override {
    drivers::Capabilities part = capabilities_;
    part.computeUnits = computeUnits;
    return std::make_unique<Device>(std::move(part));
  }

private:
  const drivers::Capabilities capabilities_;
};

std::string processorName() {
  unsigned words[13] = {};
  for (unsigned i = 0; i < 12; i += 4)
    __cpuid(0x80000002 + i / 4, words[i], words[i + 1], words[i + 2], words[i + 3]);
  std::string name = reinterpret_cast<const char*>(words);
  name.erase(name.find_last_not_of(' ') + 1);
  return name.erase(0, name.find_first_not_of(' '));
}

/// Virtual machines have no cpufreq.
cl_uint clockMegahertz() {
  std::string kilohertz = readSystemFile("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
  if (!kilohertz.empty()) return std::atoi(kilohertz.c_str()) / 1000;
  std::string info = readSystemFile("/proc/cpuinfo");
  size_t colon = info.find(':', info.find("cpu MHz"));
  return colon == std::string::npos ? 0 : std::atoi(info.c_str() + colon + 1);
}

drivers::Capabilities describe(const binary::Target& target) {
  const cl_uint vectorBytes = target.processor == "x86-64-v4"   ? 64
                              : target.processor == "x86-64-v3" ? 32
                                                                : 16;
  const cl_ulong memory = processLimits().memory;
  return {
      .kind = "cpu",
      .type = CL_DEVICE_TYPE_CPU,
      .name = processorName(),
      // Not the processor's maker: applications take that name to mean the maker's own driver, and
      // use its private extensions.
      .vendor = "Cruller",
      .vendorId = __builtin_cpu_is("amd") ? 0x1022U : 0x8086U,
      .computeUnits = poolSize(),
      .clockMegahertz = clockMegahertz(),
      .vectorBytes = vectorBytes,
      .maxWorkGroupSize = abi::maxWorkGroupSize,
      .maxWorkItemSizes = {abi::maxWorkGroupSize, abi::maxWorkGroupSize, abi::maxWorkGroupSize},
      .preferredWorkGroupMultiple = vectorBytes / sizeof(float),
      .hasNonUniformGroups = true,
      .sharesHostMemory = true,
      .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
             CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
      .globalMemorySize = memory,
      .maxAllocationSize = memory / 2 / abi::memoryAlignment * abi::memoryAlignment,
      .cacheSize = cacheSize(),
      .cacheLineSize = cacheLineSize,
      .localMemorySize = 512 << 10,
      .maxConstantBufferSize = 16 << 20,
      .maxParameterSize = 4096,
      .printfBufferSize = 16 << 20,
      .profile = binary::profileOf(target),
      .runsNativeKernels = true,
      .canPartition = true,
  };
}

} // namespace

std::unique_ptr<drivers::Device> createDevice() {
  return std::make_unique<Device>(describe(binary::hostTarget(settings().cpuLevel)));
}

} // namespace cruller::cpu

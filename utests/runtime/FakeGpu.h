// A device with memory of its own and asynchronous streams, which runs no kernels.
#pragma once

#include "drivers/Device.h"

#include <atomic>

namespace cruller::test {

class FakeGpu final : public drivers::Device {
public:
  const drivers::Capabilities& capabilities() const override { return capabilities_; }
  bool admits(debug::Debugger) const override { return false; }
  std::unique_ptr<drivers::Module> load(std::shared_ptr<const binary::Binary>, bool) override {
    return nullptr;
  }
  std::unique_ptr<drivers::Storage> allocate(size_t size) override;
  std::unique_ptr<drivers::Stream> createStream() override;

  /// While it is set, streams take commands but carry none out.
  std::atomic<bool> paused = false;
  /// The next command to finish ends with this.
  std::atomic<cl_int> nextStatus = CL_COMPLETE;
  std::atomic<size_t> commandsIssued = 0;
  /// To or from its memory, by core's own choice.
  std::atomic<size_t> bytesMigrated = 0;

private:
  drivers::Capabilities capabilities_{.kind = "fake", .type = CL_DEVICE_TYPE_GPU};
};

} // namespace cruller::test

// One GPU's CUDA context, with what all of its queues share. It lasts as long as the process.
#pragma once

#include "drivers/cuda/Api.h"

#include <atomic>
#include <mutex>

namespace cruller::cuda {

class Gpu {
public:
  /// Makes the GPU's context the thread's for a scope. The application may have its own there.
  class Current {
  public:
    explicit Current(const Gpu& gpu) : pushed_(api().cuCtxPushCurrent(gpu.context_)) {}
    Current(const Current&) = delete;
    ~Current() {
      Context context = nullptr;
      if (pushed_ == Result::Success) api().cuCtxPopCurrent(&context);
    }

  private:
    Result pushed_;
  };

  explicit Gpu(int device);

  int attribute(DeviceAttribute name) const { return attributeOf(device_, name); }
  static int attributeOf(int device, DeviceAttribute name);

  /// Throws CL_MEM_OBJECT_ALLOCATION_FAILURE.
  Address allocate(size_t size);
  /// No command may still use it.
  void free(Address address);

  /// CUDA runs nothing more in a process after a kernel's fault, so the first explains the rest.
  /// Returns the message for this failure.
  std::string explainFault(std::string message);

  // The context must be current for these.
  static StreamHandle createStream();
  static EventHandle createEvent(bool timed);

  /// Waits for all that is in the stream.
  Result drain(StreamHandle stream);

  /// When a timed event that has happened did so, on the host's clock.
  uint64_t timeOf(EventHandle event);

private:
  const int device_;
  Context context_ = nullptr;
  /// Never has to wait for a kernel.
  StreamHandle service_ = nullptr;
  PoolHandle pool_ = nullptr;
  /// Pinned words, to which streams write their waiters' tickets. Null if they cannot.
  uint32_t* bells_ = nullptr;
  std::atomic<uint32_t> tickets_ = 0;

  std::mutex mutex_;
  std::string firstFault_;
  /// An event whose time on the host's clock is known.
  EventHandle anchor_ = nullptr;
  uint64_t anchorTime_ = 0;
};

} // namespace cruller::cuda

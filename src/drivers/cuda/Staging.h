// Moves bytes between ordinary host memory and the GPU. The copy engines reach only pinned memory,
// and one thread cannot fill that as fast as they drain it, so several do.
#pragma once

#include "drivers/cuda/Gpu.h"

#include <memory>
#include <span>
#include <vector>

namespace cruller::cuda {

class Staging {
public:
  explicit Staging(Gpu& gpu);
  ~Staging();

  /// These return when the bytes have arrived, and wait for no queue.
  void upload(Address to, std::span<const std::byte> from);
  void download(std::span<std::byte> to, Address from);

private:
  class Lane;
  class Transfer;

  std::unique_ptr<Lane> takeLane();
  void putBack(std::unique_ptr<Lane> lane);

  Gpu& gpu_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_;
};

} // namespace cruller::cuda

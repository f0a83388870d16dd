// Moves bytes between ordinary host memory and the GPU. The copy engines reach only pinned memory,
// and one thread cannot fill that as fast as they drain it, so several do.
#pragma once

#include "drivers/Device.h"
#include "drivers/cuda/Gpu.h"

#include <memory>
#include <vector>

namespace cruller::cuda {

class Staging {
public:
  explicit Staging(Gpu& gpu);
  ~Staging();

  /// One end is on the host. It returns when the bytes have arrived, and waits for no queue.
  void copy(drivers::Place to, drivers::Place from, drivers::Size3 region);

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

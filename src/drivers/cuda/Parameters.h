// A launch's arguments, as the parameters that a kernel's PTX takes.
#pragma once

#include "cruller/Grid.h"
#include "drivers/Device.h"

#include <boost/container/small_vector.hpp>

namespace cruller::cuda {

/// Whether the code's assumptions hold: that buffers are apart and aligned, and that images have
/// textures.
bool suits(const binary::KernelInfo& kernel, const drivers::Launch& launch);

class Parameters {
public:
  /// It points into the launch's arguments. The GPU's context must be current.
  Parameters(const binary::KernelInfo& kernel, const drivers::Launch& launch);
  Parameters(const Parameters&) = delete;

  /// The bytes of shared memory beyond the kernel's own `local` variables.
  size_t dynamicBytes() const { return dynamicBytes_; }

  /// As cuLaunchKernel takes them.
  void** with(abi::Grid& grid) {
    places_.front() = &grid;
    return places_.data();
  }

private:
  void add(const void* place) { places_.push_back(const_cast<void*>(place)); }

  size_t dynamicBytes_ = 0;
  boost::container::small_vector<void*, 32> places_{nullptr};
  // These two never grow past what is reserved, so what they hold stays in its place.
  boost::container::small_vector<uint32_t, 32> localOffsets_;
  boost::container::small_vector<abi::Reciprocal, 4> reciprocals_;
};

} // namespace cruller::cuda

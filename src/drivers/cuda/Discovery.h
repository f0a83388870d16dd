// Counts NVIDIA GPUs without starting CUDA. The loader asks every driver for its devices, so every
// OpenCL program on the machine would pay for that.
#pragma once

#include <string>

namespace cruller::cuda {

struct Census {
  /// As CUDA will number them.
  unsigned visible = 0;
  /// Why that is 0.
  std::string problem;
};

Census takeCensus();

} // namespace cruller::cuda

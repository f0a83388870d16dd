// PTX, compiled by the NVIDIA driver and loaded on a GPU.
#pragma once

#include "drivers/cuda/Gpu.h"

#include <string_view>

namespace cruller::cuda {

class Code {
public:
  struct Options {
    bool debug = false;
    /// Every kernel must be able to run in blocks this large. 0 leaves that to the assembler.
    unsigned threads = 0;
  };

  /// Machine code is kept in the user's cache or in CUDA's. Throws CL_BUILD_PROGRAM_FAILURE with
  /// the assembler's words.
  Code(Gpu& gpu, std::string_view ptx, Options options);
  Code(const Code&) = delete;
  ~Code();

  /// The context must be current.
  FunctionHandle find(const std::string& symbol) const;

private:
  Gpu& gpu_;
  CodeHandle handle_ = nullptr;
};

} // namespace cruller::cuda

// PTX, compiled by the NVIDIA driver and loaded on a GPU.
#pragma once

#include "drivers/cuda/Gpu.h"

#include <memory>
#include <string_view>
#include <vector>

namespace cruller::cuda {

/// One module.
class Code {
public:
  struct Options {
    bool debug = false;
    /// Every kernel must be able to run in blocks this large. 0 leaves that to the assembler.
    unsigned threads = 0;
    /// How many of the host's threads may assemble it.
    unsigned hostThreads = 1;
  };

  /// Machine code is kept in the user's cache or in CUDA's. Throws CL_BUILD_PROGRAM_FAILURE with
  /// the assembler's words.
  Code(Gpu& gpu, std::string_view ptx, Options options);
  Code(const Code&) = delete;
  ~Code();

  /// Null if it has no such kernel. The context must be current.
  FunctionHandle find(const std::string& symbol) const;

private:
  bool loadAsLibrary(const std::string& ptx, Options options);

  Gpu& gpu_;
  CodeHandle handle_ = nullptr;
  /// If there is one, it owns the module.
  LibraryHandle library_ = nullptr;
};

using Codes = std::vector<std::shared_ptr<const Code>>;

/// The modules of a binary's PTX, which are assembled side by side.
Codes loadModules(Gpu& gpu, std::string_view ptx, Code::Options options);

} // namespace cruller::cuda

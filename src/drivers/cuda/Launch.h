// A kernel's launch with all that CUDA needs worked out, so that it can be issued now or later.
#pragma once

#include "drivers/cuda/Module.h"
#include "drivers/cuda/Parameters.h"

namespace cruller::cuda {

/// The GPU's context must be current for all of it.
class Launch {
public:
  explicit Launch(const drivers::Launch& launch);

  void issue(StreamHandle stream);

  /// Whether it is a single call that no debugger will stop in.
  bool fitsGraph() const { return fitsGraph_; }
  /// That call. It points into this object.
  const KernelCall& call() const { return call_; }
  const std::shared_ptr<const Code>& code() const { return entry_.code; }

private:
  /// Has `use` see each grid's call in call_.
  void forEachCall(auto use);

  const drivers::Range range_;
  const uint64_t printfBuffer_;
  const boost::container::small_vector<std::byte, 256> arguments_;
  const drivers::Size3 block_;
  const Entry entry_;
  Parameters parameters_;
  bool fitsGraph_ = false;
  abi::Grid grid_{};
  KernelCall call_;
};

} // namespace cruller::cuda

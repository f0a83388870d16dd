// A chain of launches that goes to the GPU as one. Giving a CUDA graph's node another kernel and
// other arguments takes a tenth of the time of a launch, and the GPU too passes sooner from one
// node to the next.
#pragma once

#include "drivers/cuda/Launch.h"

namespace cruller::cuda {

/// The GPU's context must be current for all of it.
class Graph {
public:
  Graph() = default;
  Graph(const Graph&) = delete;
  ~Graph();

  /// Each call brings as many launches as the first. If it returns false, none has been issued.
  bool issue(StreamHandle stream, std::span<const Launch* const> launches);

private:
  bool build(std::span<const Launch* const> launches);

  /// CUDA may look at a kernel for as long as a node of either form of the graph names it.
  struct Node {
    NodeHandle handle = nullptr;
    std::shared_ptr<const Code> first, latest;
  };

  GraphHandle graph_ = nullptr;
  GraphExecHandle executable_ = nullptr;
  std::vector<Node> nodes_;
};

} // namespace cruller::cuda

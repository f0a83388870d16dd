#include "drivers/cuda/Graph.h"

namespace cruller::cuda {

Graph::~Graph() {
  if (executable_) api().cuGraphExecDestroy(executable_);
  if (graph_) api().cuGraphDestroy(graph_);
}

bool Graph::build(std::span<const Launch* const> launches) {
  if (api().cuGraphCreate(&graph_, 0) != Result::Success) return false;
  for (NodeHandle previous = nullptr; const Launch* launch : launches) {
    Node& node = nodes_.emplace_back(Node{.first = launch->code()});
    if (api().cuGraphAddKernelNode(&node.handle, graph_, previous ? &previous : nullptr,
                                   previous ? 1 : 0, &launch->call()) != Result::Success)
      return false;
    previous = node.handle;
  }
  return api().cuGraphInstantiateWithFlags(&executable_, graph_, 0) == Result::Success;
}

bool Graph::issue(StreamHandle stream, std::span<const Launch* const> launches) {
  if (graph_ ? !executable_ : !build(launches)) return false;
  // Those of its launches that are still in the stream keep what they had.
  for (size_t i = 0; i < nodes_.size(); ++i) {
    if (api().cuGraphExecKernelNodeSetParams(executable_, nodes_[i].handle, &launches[i]->call()) !=
        Result::Success)
      return false;
    nodes_[i].latest = launches[i]->code();
  }
  return api().cuGraphLaunch(executable_, stream) == Result::Success;
}

} // namespace cruller::cuda

// Runs work-groups in the plain form: each work-item on its own fiber, in a fixed order.
#pragma once

#include "cruller/PlainForm.h"

namespace cruller::cpu {

/// There is at most one of these in a process at a time.
class PlainGroups {
public:
  PlainGroups(const abi::PlainKernel& kernel, const abi::Launch& launch, std::byte* localMemory);
  PlainGroups(const PlainGroups&) = delete;
  PlainGroups& operator=(const PlainGroups&) = delete;
  ~PlainGroups();

  /// Groups are numbered with dimension 0 varying fastest. Throws std::bad_alloc if there is no
  /// room for the stacks.
  void run(uint64_t group);

private:
  const abi::PlainKernel& kernel_;
};

} // namespace cruller::cpu

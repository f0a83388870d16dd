// The memory in which one thread runs kernels.
#pragma once

#include "cruller/Launch.h"

namespace cruller::cpu {

/// Kernels run on the application's threads too, whose stacks may be of any size. So each thread
/// that runs one gets a stack of the driver's, beside its local and scratch memory.
class Workspace {
public:
  struct Needs {
    size_t stack = 0;
    size_t local = 0;
    size_t scratch = 0;
  };

  /// The calling thread's, which lasts as long as the thread.
  static Workspace& current();

  ~Workspace();

  /// Throws CL_OUT_OF_RESOURCES.
  void reserve(const Needs& needs);
  void run(abi::GroupFunction* function, const abi::Launch& launch, uint64_t first,
           uint64_t count) const;

private:
  /// One mapping holds a guard, the stack, local memory, scratch memory and another guard.
  std::byte* mapping_ = nullptr;
  size_t mappingSize_ = 0;
  Needs sizes_;
};

} // namespace cruller::cpu

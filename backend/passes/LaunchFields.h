// The primitives whose values lie in the abi::Launch.
#pragma once

#include "cruller/Launch.h"
#include "passes/Primitives.h"

namespace cruller::passes {

/// Where the value for dimension 0 lies. None if it is not the same for the whole launch.
inline std::optional<size_t> launchFieldOf(Primitive primitive) {
  switch (primitive) {
  case Primitive::GlobalOffset: return offsetof(abi::Launch, globalOffset);
  case Primitive::GlobalSize: return offsetof(abi::Launch, globalSize);
  case Primitive::EnqueuedLocalSize: return offsetof(abi::Launch, localSize);
  case Primitive::GroupCount: return offsetof(abi::Launch, groupCount);
  case Primitive::WorkDim: return offsetof(abi::Launch, workDim);
  case Primitive::PrintfBuffer: return offsetof(abi::Launch, printfBuffer);
  case Primitive::Enqueuer: return offsetof(abi::Launch, enqueuer);
  default: return std::nullopt;
  }
}

/// How far from that for dimension 0 the value lies that a call to a primitive asks for.
inline size_t offsetOfDimension(const llvm::Instruction& call) {
  return llvm::cast<llvm::CallInst>(call).arg_empty() ? 0 : dimensionOf(&call) * sizeof(uint64_t);
}

} // namespace cruller::passes

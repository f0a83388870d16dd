// The operations that the built-in library leaves to the target: calls to functions named
// __cruller_*, which each target and form lowers in its own way.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cruller::passes {

/// Address spaces as the front end numbers them.
enum AddressSpace : unsigned { Private = 0, Global = 1, Constant = 2, Local = 3, Generic = 4 };

enum class Primitive {
  // size_t (uint dimension), where the dimension is a constant below 3.
  GlobalId,
  LocalId,
  GroupId,
  GlobalOffset,
  GlobalSize,
  LocalSize,
  EnqueuedLocalSize,
  GroupCount,

  WorkDim,      ///< uint (void)
  PrintfBuffer, ///< global abi::PrintfBuffer* (void)
  LocalMemory,  ///< local char* (void): the start of the group's local memory.
  Barrier,      ///< void (void): a work-group barrier that fences all memory.
  Enqueuer,     ///< global void* (void): abi::Launch::enqueuer.

  /// local ulong* (void): two words for each sub-group. prepareSubGroups() lowers it.
  CollectiveMemory,
  /// uint (void): the kernel's subGroupSize, a power of two up to 32.
  MaxSubGroupSize,
  // size_t (void): the local linear id divided by that, and the remainder, which is the *lane*.
  SubGroupId,
  SubGroupLocalId,
  SubGroupSize, ///< uint (void): of this one. Only the CPU's forms see it: see prepareSubGroups().

  // The *meetings*, which the active work-items of a sub-group run together. `members` has a bit
  // for each lane that is to take part; a target that knows which are active may ignore it.
  ActiveLanes,     ///< uint (void): a bit for each.
  Ballot,          ///< uint (uint members, bool): a bit for each that passes true.
  Shuffle32,       ///< uint (uint members, uint, uint lane): lanes count modulo their number.
  Shuffle64,       ///< ulong (uint members, ulong, uint lane)
  SubGroupBarrier, ///< void (uint members, uint flags): flags are CLK_*_MEM_FENCE.
  Converge,        ///< void (void): does nothing, but keeps the control flow around it as it is.
};

inline bool isMeeting(std::optional<Primitive> primitive) {
  return primitive >= Primitive::ActiveLanes;
}
inline bool seesSubGroup(std::optional<Primitive> primitive) {
  return primitive >= Primitive::SubGroupId;
}
inline bool isShuffle(std::optional<Primitive> primitive) {
  return primitive == Primitive::Shuffle32 || primitive == Primitive::Shuffle64;
}

std::optional<Primitive> primitiveOf(const llvm::Function& function);

/// Which primitive this value is a call to, if any.
std::optional<Primitive> primitiveOf(const llvm::Value* value);

/// The dimension that a call to a work-item primitive asks for.
unsigned dimensionOf(const llvm::Value* call);

llvm::Function& declare(llvm::Module& module, Primitive primitive);

/// Of a primitive that takes a dimension or nothing.
llvm::CallInst* emit(llvm::IRBuilderBase& builder, Primitive primitive, unsigned dimension = 0);

} // namespace cruller::passes

// What the runtime hands to a kernel's code. Generated code reads these records by offset, so any
// change to them needs a new launchVersion; binaries with another one are rebuilt from their
// bitcode.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cruller::abi {

inline constexpr uint32_t launchVersion = 2;

/// How a pointer argument lies in the argument block.
struct MemoryArgument {
  /// A device address; for a `local` argument, the offset into the group's local memory.
  uint64_t address;
  /// Of the object that the address points into. For shared virtual memory the address may lie
  /// anywhere in it, and for a system pointer this is only an upper bound.
  uint64_t size;
};

/// Kernels append records to the bytes that follow this header.
struct alignas(16) PrintfBuffer {
  uint32_t capacity;
  /// Advanced atomically by the kernel.
  uint32_t used;
};

struct Launch {
  uint32_t workDim;
  /// Not zero if buffer arguments may overlap although their addresses and sizes do not show it.
  uint32_t hidesOverlaps;
  /// Dimensions past workDim have offset 0 and size 1.
  uint64_t globalOffset[3];
  uint64_t globalSize[3];
  /// As enqueued. The last group of a dimension is smaller where this does not divide the range.
  uint64_t localSize[3];
  uint64_t groupCount[3];
  /// Laid out as the kernel's metadata says, and aligned to memoryAlignment.
  const std::byte* arguments;
  /// Null unless the kernel prints.
  PrintfBuffer* printfBuffer;
  /// The runtime's record of this launch, through which it enqueues others. Null unless the kernel
  /// enqueues.
  void* enqueuer;
  /// Of the kernel's own `local` variables and its `local` arguments together.
  uint64_t localMemorySize;
  /// A pointer that the kernel finds in memory leads to an argument's object, or else to one that
  /// is no larger than this.
  uint64_t largestOtherObject;
};

/// Of buffers, argument blocks, local memory and scratch memory: that of the largest type, long16.
inline constexpr size_t memoryAlignment = 128;

/// This many bytes before and after a thread's local and scratch memory are its own too, so that a
/// vector may reach past either end.
inline constexpr size_t memoryMargin = 1024;

inline constexpr uint64_t maxWorkGroupSize = 4096;

/// The fast form of a kernel on the CPU. Runs `count` work-groups from `first` on, numbered with
/// dimension 0 varying fastest. `local` and `scratch` belong to the calling thread, and lie in this
/// order above the stack that it runs on, with nothing else between the three.
using GroupFunction = void(const Launch* launch, std::byte* local, std::byte* scratch,
                           uint64_t first, uint64_t count);

} // namespace cruller::abi

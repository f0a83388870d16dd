// What a kernel's pipe argument points to. The built-in library reads this file as OpenCL C; any
// change needs a new launchVersion.
#pragma once

#ifdef __cplusplus
namespace cruller::abi {
#endif

enum PipeSide { PipeReader, PipeWriter };

/// Counts of packets since the pipe was made. Each side has cache lines of its own.
struct __attribute__((aligned(128))) PipeCounts {
  unsigned long reserved;
  unsigned long committed;
  /// All packets before this one are committed, and so belong to the other side.
  __attribute__((aligned(64))) unsigned long released;
};

/// A ring of packets, which follow this header.
struct Pipe {
  unsigned packetSize;
  unsigned capacity;
  struct PipeCounts sides[2];
};

/// What the library tells the checker of, each with a number.
enum PipeStep {
  PipeStart,   ///< The size of the kernel's packets.
  PipeReserve, ///< None.
  PipeUse,     ///< The index within the reservation.
  PipeCommit,  ///< None.
};

/// A reservation has the slot of its first packet in its upper half, and their number in the lower.
#define CRULLER_NO_RESERVATION (~0UL)

#ifdef __cplusplus
} // namespace cruller::abi
#endif

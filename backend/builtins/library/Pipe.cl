// Pipes, under the names to which Clang turns their functions. Each is passed the size and the
// alignment of the kernel's packet type. T is ulong, which is what a reservation is.
#include "Collective.h"
#include "cruller/Pipe.h"

typedef global struct Pipe* PipePointer;
typedef enum PipeSide Side;
/// What a reserve_id_t is lowered to.
typedef private void* Reservation;

ulong __cruller_reserve_packets(PipePointer ring, Side side, uint count);
void __cruller_commit_packets(PipePointer ring, Side side, uint count);
uint __cruller_count_packets(PipePointer ring);

BUILTIN __attribute__((const)) Reservation __unwrap(reserve_id_t);
COLLECTIVE BUILTIN ulong work_group_broadcast(ulong value, size_t x, size_t y, size_t z);

/// The checker puts a hook in its place. It is weak so that its calls stay until then.
__attribute__((weak)) void __follow_pipe(enum PipeStep step, ulong ring, ulong reservation,
                                         uint number) {}

HELPER bool isValid(ulong reservation) { return reservation != CRULLER_NO_RESERVATION; }
HELPER uint countOf(ulong reservation) { return reservation; }

BUILTIN bool is_valid_reserve_id(reserve_id_t id) { return isValid((ulong)__unwrap(id)); }

HELPER ulong reserve(PipePointer ring, Side side, uint count, uint size) {
  __follow_pipe(PipeStart, (ulong)ring, 0, size);
  // Such packets would reach past the pipe's end.
  if (rarely(size > ring->packetSize)) return CRULLER_NO_RESERVATION;
  return __cruller_reserve_packets(ring, side, count);
}

/// For the kernel to keep.
HELPER ulong open(PipePointer ring, Side side, uint count, uint size) {
  ulong reservation = reserve(ring, side, count, size);
  __follow_pipe(PipeReserve, (ulong)ring, reservation, 0);
  return reservation;
}

HELPER void commit(PipePointer ring, Side side, ulong reservation) {
  __follow_pipe(PipeCommit, (ulong)ring, reservation, 0);
  if (isValid(reservation)) __cruller_commit_packets(ring, side, countOf(reservation));
}

HELPER void copyPacket(PipePointer ring, Side side, ulong slot, generic void* own, uint size) {
  // The kernel's size is a constant, so neighbouring packets can be one vector.
  global char* packet = (global char*)(ring + 1) + slot * size;
  if (side == PipeReader)
    __builtin_memcpy(own, packet, size);
  else
    __builtin_memcpy(packet, own, size);
}

HELPER int transferReserved(PipePointer ring, Side side, ulong reservation, uint index,
                            generic void* own, uint size) {
  __follow_pipe(PipeUse, (ulong)ring, reservation, index);
  if (rarely(!isValid(reservation) | index >= countOf(reservation))) return -1;
  ulong slot = (reservation >> 32) + index;
  copyPacket(ring, side, choose(slot < ring->capacity, slot, slot - ring->capacity), own, size);
  return 0;
}

HELPER int transfer(PipePointer ring, Side side, generic void* own, uint size) {
  ulong reservation = reserve(ring, side, 1, size);
  if (!isValid(reservation)) return -1;
  copyPacket(ring, side, reservation >> 32, own, size);
  __cruller_commit_packets(ring, side, 1);
  return 0;
}

#define DEFINE_SIDE(verb, access, side)                                                            \
  int __##verb##_pipe_2(PipePointer ring, generic void* own, uint size, uint alignment) {          \
    return transfer(ring, side, own, size);                                                        \
  }                                                                                                \
  int __##verb##_pipe_4(PipePointer ring, Reservation id, uint index, generic void* own,           \
                        uint size, uint alignment) {                                               \
    return transferReserved(ring, side, (ulong)id, index, own, size);                              \
  }                                                                                                \
  Reservation __reserve_##verb##_pipe(PipePointer ring, uint count, uint size, uint alignment) {   \
    return (Reservation)open(ring, side, count, size);                                             \
  }                                                                                                \
  void __commit_##verb##_pipe(PipePointer ring, Reservation id, uint size, uint alignment) {       \
    commit(ring, side, (ulong)id);                                                                 \
  }                                                                                                \
                                                                                                   \
  COLLECTIVE Reservation __work_group_reserve_##verb##_pipe(PipePointer ring, uint count,          \
                                                            uint size, uint alignment) {           \
    ulong reservation = localLinearId() == 0 ? open(ring, side, count, size) : 0;                  \
    return (Reservation)work_group_broadcast(reservation, 0, 0, 0);                                \
  }                                                                                                \
  COLLECTIVE void __work_group_commit_##verb##_pipe(PipePointer ring, Reservation id, uint size,   \
                                                    uint alignment) {                              \
    __cruller_barrier();                                                                           \
    if (localLinearId() == 0) commit(ring, side, (ulong)id);                                       \
  }                                                                                                \
                                                                                                   \
  COLLECTIVE Reservation __sub_group_reserve_##verb##_pipe(PipePointer ring, uint count,           \
                                                           uint size, uint alignment) {            \
    ulong reservation = ownLane() == 0 ? open(ring, side, count, size) : 0;                        \
    return (Reservation)fromLane(wholeSubGroup(), reservation, 0);                                 \
  }                                                                                                \
  COLLECTIVE void __sub_group_commit_##verb##_pipe(PipePointer ring, Reservation id, uint size,    \
                                                   uint alignment) {                               \
    __cruller_sub_group_barrier(wholeSubGroup(), CLK_GLOBAL_MEM_FENCE);                            \
    if (ownLane() == 0) commit(ring, side, (ulong)id);                                             \
  }                                                                                                \
                                                                                                   \
  uint __get_pipe_num_packets_##access(PipePointer ring, uint size, uint alignment) {              \
    return __cruller_count_packets(ring);                                                          \
  }                                                                                                \
  uint __get_pipe_max_packets_##access(PipePointer ring, uint size, uint alignment) {              \
    return ring->capacity;                                                                         \
  }

DEFINE_SIDE(read, ro, PipeReader)
DEFINE_SIDE(write, wo, PipeWriter)

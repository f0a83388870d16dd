// What the plain form of a kernel, the fibers that run it and the debugger's scripts share.
// Generated code and src/debug/gdb/cruller_gdb/cpu/records.py read these records by offset, so any
// change to them needs a new launchVersion. Every field is 64 bits wide.
#pragma once

#include "cruller/Launch.h"
#include "cruller/Meeting.h"

namespace cruller::abi {

/// A place in a kernel's source.
struct Site {
  const char* file;
  uint64_t line;
};

enum class ItemStatus : uint64_t { NotStarted, Running, AtBarrier, Polling, Finished, AtMeeting };

struct WorkItem {
  uint64_t globalId[3];
  uint64_t localId[3];
  uint64_t groupId[3];
  ItemStatus status;
  /// Of a work-item that waits: the registers with which its innermost frame will go on.
  uint64_t pc;
  uint64_t sp;
  uint64_t fp;
};

struct PlainKernel;

/// The work-group that runs in the plain form. There is one at a time in a process, and the driver
/// exports this record as `cruller_state`.
struct PlainState {
  uint64_t version = launchVersion;
  /// Null between groups; the fields down to `stackMask` then mean nothing.
  const PlainKernel* kernel;
  const Launch* launch;
  std::byte* localMemory;
  /// Of this group, which may be smaller than was enqueued.
  uint64_t localSize[3];
  /// In the order in which they run, with dimension 0 varying fastest.
  WorkItem* items;
  WorkItem* running;
  /// Each work-item's stack lies in an aligned block of stackMask + 1 bytes, whose last word points
  /// to the work-item. So cl_global_id follows the frame that the debugger shows.
  uint64_t stackMask;

  /// The system's id of the thread on which work-items run.
  uint64_t thread;

  /// Written by the debugger: the work-item that the user may be stepping through.
  const WorkItem* watched;
  /// Bit i says that the running work-item lies in spot i, and the next bit that it is the watched
  /// one. Before a turn that changes this, the driver calls cruller_switch(), where the debugger
  /// lifts the breakpoints that are not meant for that work-item. It writes ~0 to be called anyway.
  uint64_t interest;

  /// A barrier calls these two in turn.
  void (*barrier)(const Site* site);
  void (*leaveBarrier)();
  /// Precedes each read that another work-item's write could end a wait for.
  void (*poll)();
  /// Never returns. `site` is null in a kernel without barriers.
  void (*finish)(const Site* site);

  /// The running work-item's. A sub-group function fills it in, and calls these two in turn.
  Meeting* meeting;
  void (*meet)();
  void (*leaveMeeting)();
};

/// The work-items to which a breakpoint's condition confines it.
struct Spot {
  static constexpr uint64_t any = ~uint64_t{0};
  uint64_t globalId[3];
  uint64_t groupId[3];
};

/// Which groups of a kernel run in the plain form. Written by the debugger; as loaded, all do.
struct Focus {
  /// Only the groups of `spots` do.
  uint64_t narrowed;
  uint64_t spotCount;
  Spot spots[16];
};

/// What the symbol of a kernel's plain version names.
struct PlainKernel {
  /// Runs state->running and calls state->finish.
  void (*entry)(PlainState* state);
  const char* name;
  /// The most stack that the kernel's own frames take.
  uint64_t stackSize;
  const Focus* focus;
  uint64_t subGroupSize;
};

} // namespace cruller::abi

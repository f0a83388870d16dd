// Device-side enqueue: each function hands its arguments to src/enqueue. Those that take a block
// have the names that Clang turns them into. In place of the block's code, frontend/Blocks.cpp
// passes its index among the program's kernels.
#include "WorkItem.h"

/// What a queue_t and a clk_event_t are lowered to.
typedef private void* Handle;
typedef generic void* Block;
typedef const private ndrange_t* Range;
typedef global void* Enqueuer;

PRIMITIVE Enqueuer __cruller_enqueuer(void);
// These two return the command's event, 0 if none is wanted, or a negative code.
long __cruller_enqueue_kernel(Enqueuer, Handle queue, uint waitCount, const generic void* waitList,
                              uint wantsEvent, Range range, size_t block,
                              const generic void* literal, const private size_t* localSizes);
long __cruller_enqueue_marker(Enqueuer, Handle queue, uint waitCount, const generic void* waitList,
                              uint wantsEvent);
Handle __cruller_default_queue(Enqueuer);
Handle __cruller_create_event(Enqueuer);
uint __cruller_is_event(Enqueuer, Handle event);
void __cruller_retain_event(Enqueuer, Handle event);
void __cruller_release_event(Enqueuer, Handle event);
void __cruller_set_event_status(Enqueuer, Handle event, int status);
void __cruller_capture_times(Enqueuer, Handle event, global ulong* times);
uint __cruller_block_group_size(Enqueuer, size_t block);
uint __cruller_block_group_multiple(Enqueuer, size_t block);
uint __cruller_block_sub_group_count(Enqueuer, size_t block, Range range);
uint __cruller_block_sub_group_size(Enqueuer, size_t block);

BUILTIN __attribute__((const)) Handle __unwrap(queue_t);
BUILTIN __attribute__((const)) Handle __unwrap(clk_event_t);
BUILTIN __attribute__((const)) queue_t __unwrap_to_queue(Handle);
BUILTIN __attribute__((const)) clk_event_t __unwrap_to_event(Handle);

#define CALL(name, ...) __cruller_##name(__cruller_enqueuer() __VA_OPT__(, ) __VA_ARGS__)

/// The kernel stores the event itself, so that the checker sees it.
HELPER int conclude(long result, generic void* event) {
  if (result > 0) *(generic Handle*)event = (Handle)result;
  return MIN(result, 0L);
}

HELPER int enqueue(Handle queue, Range range, uint waitCount, const generic void* waitList,
                   generic void* event, Block block, Block literal, const private size_t* sizes) {
  return conclude(CALL(enqueue_kernel, queue, waitCount, waitList, event != 0, range, (size_t)block,
                       literal, sizes),
                  event);
}

// Every flag is met by waiting for the whole parent.
int __enqueue_kernel_basic(Handle queue, int flags, Range range, Block block, Block literal) {
  return enqueue(queue, range, 0, 0, 0, block, literal, 0);
}

int __enqueue_kernel_varargs(Handle queue, int flags, Range range, Block block, Block literal,
                             uint count, const private size_t* sizes) {
  return enqueue(queue, range, 0, 0, 0, block, literal, sizes);
}

int __enqueue_kernel_basic_events(Handle queue, int flags, Range range, uint waitCount,
                                  const generic void* waitList, generic void* event, Block block,
                                  Block literal) {
  return enqueue(queue, range, waitCount, waitList, event, block, literal, 0);
}

int __enqueue_kernel_events_varargs(Handle queue, int flags, Range range, uint waitCount,
                                    const generic void* waitList, generic void* event, Block block,
                                    Block literal, uint count, const private size_t* sizes) {
  return enqueue(queue, range, waitCount, waitList, event, block, literal, sizes);
}

BUILTIN int enqueue_marker(queue_t queue, uint waitCount, const generic clk_event_t* waitList,
                           generic clk_event_t* event) {
  return conclude(CALL(enqueue_marker, __unwrap(queue), waitCount, waitList, event != 0), event);
}

BUILTIN queue_t get_default_queue(void) { return __unwrap_to_queue(CALL(default_queue)); }

BUILTIN clk_event_t create_user_event(void) { return __unwrap_to_event(CALL(create_event)); }
BUILTIN bool is_valid_event(clk_event_t event) { return CALL(is_event, __unwrap(event)); }
BUILTIN void retain_event(clk_event_t event) { CALL(retain_event, __unwrap(event)); }
BUILTIN void release_event(clk_event_t event) { CALL(release_event, __unwrap(event)); }

BUILTIN void set_user_event_status(clk_event_t event, int status) {
  CALL(set_event_status, __unwrap(event), status);
}

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name,
                                          global void* value) {
  // For the checker, which does not see the runtime fill them in.
  global ulong* times = value;
  times[0] = times[1] = 0;
  CALL(capture_times, __unwrap(event), times);
}

uint __get_kernel_work_group_size_impl(Block block, Block literal) {
  return CALL(block_group_size, (size_t)block);
}

uint __get_kernel_preferred_work_group_size_multiple_impl(Block block, Block literal) {
  return CALL(block_group_multiple, (size_t)block);
}

uint __get_kernel_sub_group_count_for_ndrange_impl(Range range, Block block, Block literal) {
  return CALL(block_sub_group_count, (size_t)block, range);
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(Range range, Block block, Block literal) {
  return CALL(block_sub_group_size, (size_t)block);
}

typedef const generic size_t* Sizes;

/// A local size of zeros leaves the choice to the driver.
HELPER ndrange_t rangeOf(uint dimensions, Sizes offset, Sizes globalSize, Sizes localSize) {
  ndrange_t range = {dimensions};
#pragma unroll
  for (uint d = 0; d < dimensions; ++d) {
    range.globalWorkOffset[d] = offset[d];
    range.globalWorkSize[d] = globalSize[d];
    range.localWorkSize[d] = localSize[d];
  }
  return range;
}

#define ZEROS ((size_t[3]){0})
#define DEFINE_RANGES(n, Size, address)                                                            \
  BUILTIN ndrange_t ndrange_##n##D(Size g) { return rangeOf(n, ZEROS, address g, ZEROS); }         \
  BUILTIN ndrange_t ndrange_##n##D(Size g, Size l) {                                               \
    return rangeOf(n, ZEROS, address g, address l);                                                \
  }                                                                                                \
  BUILTIN ndrange_t ndrange_##n##D(Size o, Size g, Size l) {                                       \
    return rangeOf(n, address o, address g, address l);                                            \
  }

DEFINE_RANGES(1, size_t, &)
DEFINE_RANGES(2, const private size_t*, )
DEFINE_RANGES(3, const private size_t*, )
DEFINE_RANGES(2, Sizes, )
DEFINE_RANGES(3, Sizes, )

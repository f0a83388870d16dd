// Work-item functions, barriers and fences. T is size_t.
#include "WorkItem.h"

// A primitive's dimension must be a literal. All three are computed, so that the optimiser cannot
// merge them into one call.
#define BY_DIMENSION(name, primitive, beyond)                                                      \
  BUILTIN size_t name(uint dimension) {                                                            \
    size_t x = primitive(0), y = primitive(1), z = primitive(2);                                   \
    return choose(dimension == 0, x,                                                               \
                  choose(dimension == 1, y, choose(dimension == 2, z, beyond)));                   \
  }

BY_DIMENSION(get_global_id, __cruller_global_id, 0)
BY_DIMENSION(get_local_id, __cruller_local_id, 0)
BY_DIMENSION(get_group_id, __cruller_group_id, 0)
BY_DIMENSION(get_global_offset, __cruller_global_offset, 0)
BY_DIMENSION(get_global_size, __cruller_global_size, 1)
BY_DIMENSION(get_local_size, __cruller_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __cruller_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, __cruller_group_count, 1)

BUILTIN uint get_work_dim(void) { return __cruller_work_dim(); }

BUILTIN size_t get_local_linear_id(void) { return localLinearId(); }

BUILTIN size_t get_global_linear_id(void) {
  size_t x = __cruller_global_id(0) - __cruller_global_offset(0);
  size_t y = __cruller_global_id(1) - __cruller_global_offset(1);
  size_t z = __cruller_global_id(2) - __cruller_global_offset(2);
  return (z * __cruller_global_size(1) + y) * __cruller_global_size(0) + x;
}

COLLECTIVE BUILTIN void barrier(cl_mem_fence_flags flags) { __cruller_barrier(); }
COLLECTIVE BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { __cruller_barrier(); }

COLLECTIVE BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  bool beyondGroup = scope == memory_scope_device || scope == memory_scope_all_svm_devices;
  if (beyondGroup) __atomic_thread_fence(__ATOMIC_RELEASE);
  __cruller_barrier();
  if (beyondGroup) __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }

// An asynchronous copy is complete once every work-item has done its share.
COLLECTIVE BUILTIN void wait_group_events(int count, private event_t* events) {
  __cruller_barrier();
}
COLLECTIVE BUILTIN void wait_group_events(int count, generic event_t* events) {
  __cruller_barrier();
}

// The primitives of passes/Primitives.h, and what follows from them.
#pragma once

#include "Library.h"

#define PRIMITIVE __attribute__((const))
/// All work-items of a group must reach a call together.
#define COLLECTIVE __attribute__((convergent))

PRIMITIVE size_t __cruller_global_id(uint dimension);
PRIMITIVE size_t __cruller_local_id(uint dimension);
PRIMITIVE size_t __cruller_group_id(uint dimension);
PRIMITIVE size_t __cruller_global_offset(uint dimension);
PRIMITIVE size_t __cruller_global_size(uint dimension);
PRIMITIVE size_t __cruller_local_size(uint dimension);
PRIMITIVE size_t __cruller_enqueued_local_size(uint dimension);
PRIMITIVE size_t __cruller_group_count(uint dimension);
PRIMITIVE uint __cruller_work_dim(void);
COLLECTIVE void __cruller_barrier(void);

HELPER size_t localLinearId(void) {
  size_t row = __cruller_local_id(2) * __cruller_local_size(1) + __cruller_local_id(1);
  return row * __cruller_local_size(0) + __cruller_local_id(0);
}

HELPER size_t localLinearSize(void) {
  return __cruller_local_size(0) * __cruller_local_size(1) * __cruller_local_size(2);
}

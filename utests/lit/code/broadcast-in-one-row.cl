// RUN: env CRULLER_CACHE=off cruller build %s -cl-std=CL3.0 --target x86-64-v3 --explain | FileCheck %s

// The group's functions read all three local ids, but the kernel has one dimension.
// CHECK: lanes along dimension 0
// CHECK-NOT: along dimension 1
kernel void k(write_only pipe int out) {
  int value = get_global_id(0);
  reserve_id_t id = work_group_reserve_write_pipe(out, get_local_size(0));
  write_pipe(out, id, get_local_id(0), &value);
  work_group_commit_write_pipe(out, id);
}

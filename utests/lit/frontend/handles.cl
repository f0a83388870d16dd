// RUN: cruller-cc %s --emit=source --options=-cl-std=CL2.0 | FileCheck %s
// RUN: cruller-cc %s -o %t --options=-cl-std=CL2.0
// RUN: not cruller-cc %s -o %t "--options=-cl-std=CL2.0 -DMIXED" 2>&1 | FileCheck %s --check-prefix=MIXED

// Left to itself, Clang crashes on each of these.
// CHECK-NOT: target("spirv.
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 16,
// CHECK: icmp eq ptr %{{.*}}, null
// CHECK: icmp eq ptr %{{.*}}, inttoptr (i64 -1 to ptr)
kernel void k(global int* data, local int* tile) {
  event_t copies[2] = {0};
  copies[1] = async_work_group_copy(tile, data, 1, copies[0]);
  wait_group_events(2, copies);
  data[0] = get_default_queue() == CLK_NULL_QUEUE;
  data[1] = create_user_event() == CLK_NULL_EVENT;
#ifdef MIXED
  // MIXED: error: 'mixed' cannot be initialised with this list
  event_t mixed[2] = {copies[1], 0};
#endif
}

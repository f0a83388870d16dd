// RUN: cruller-cc --options=-cl-std=CL3.0 --emit=lowered %s | FileCheck %s

// Those that leave after a vote pass the latch, which then sends them out of the loop.
// CHECK-LABEL: define {{.*}} @votes_and_leaves(
// CHECK: call {{.*}}sub_group_non_uniform_reduce_add
// CHECK: store i32 1, ptr %way
// CHECK-NEXT: br label %converge
// CHECK: store i32 0, ptr %way
// CHECK-NEXT: br label %converge
// CHECK: converge:
// CHECK-NEXT: call void @__cruller_converge()
// CHECK: switch i32 {{.*}}, label %for.cond [
// CHECK-NEXT: i32 1, label
// CHECK-NEXT: ]
kernel void votes_and_leaves(global int* out) {
  for (int round = 0; round < 4; ++round)
    if (get_sub_group_local_id() % 4 == round) {
      out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
      break;
    }
}

// CHECK-LABEL: define {{.*}} @votes_afterwards(
// CHECK-NOT: @__cruller_converge
// CHECK: ret void
kernel void votes_afterwards(global int* out) {
  int round = 0;
  while (out[round] != 0) ++round;
  out[get_global_id(0)] = sub_group_reduce_add(round);
}

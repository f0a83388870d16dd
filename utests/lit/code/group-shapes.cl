// RUN: env CRULLER_CACHE=off cruller build %s --target x86-64-v3 --explain | FileCheck %s

// CHECK: row: region 2: 8 lanes along dimension 0, interleaved {{[0-9]}} by 1
kernel void row(global float* data, int n) {
  local float line[144];
  int i = get_global_id(1) * n + get_global_id(0);
  line[get_local_id(0)] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = line[get_local_id(0) + 1];
}

// CHECK: column: region 2: 8 lanes along dimension 1, interleaved {{[0-9]}} by 1
kernel void column(global float* data, int n) {
  local float line[256];
  int i = get_global_id(0) * n + get_global_id(1);
  line[get_local_id(1)] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = line[get_local_id(1) * 7 & 255];
}

// CHECK: copy: region 2: 8 lanes along dimension 0, interleaved {{[0-9]}} by 1
kernel void copy(global float* data) {
  local float line[288];
  event_t copied = async_work_group_copy(line, data + get_group_id(0) * 256, 288, 0);
  wait_group_events(1, &copied);
  data[get_global_id(0)] = line[get_local_id(0) + 32];
}

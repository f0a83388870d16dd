// Kernels whose results the plain form could spoil.

kernel void divides(global int* out) {
  int id = get_global_id(0);
  volatile int unspecified = 100 / id + 100 % id + INT_MIN / (id - 2) + INT_MIN % (id - 2);
  out[id] = id == 0 ? 0 : 100 / id;
}

kernel void hoards(global int* out, local int* scratch, int count) {
  int table[1 << 18], id = get_global_id(0);
  for (int i = 0; i < 1 << 18; ++i) table[i] = i + id;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = table[(1 << 18) - count];
}

// Each work-item waits for the one that starts after it.
kernel void waits(volatile global int* out) {
  int id = get_global_id(0);
  int next = id + 1 == get_global_size(0) ? 10 : 0;
  while (next == 0) next = atomic_add(out + id + 1, 0);
  atomic_xchg(out + id, next + 1);
}

kernel void stages(global int* out, local int* scratch) {
  scratch[get_local_id(0)] = get_local_size(0) * 100 + get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(out + get_group_id(0) * get_enqueued_local_size(0), scratch,
                                         get_local_size(0), 0);
  wait_group_events(1, &copied);
  if (get_global_id(0) == 5) printf("five is in group %d\n", (int)get_group_id(0));
}

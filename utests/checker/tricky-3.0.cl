// As tricky.cl, in OpenCL C 3.0.
#define G get_global_id(0)
#define L get_local_id(0)
#define SET(p, value, order) atomic_store_explicit(p, value, memory_order_##order, memory_scope_device)
#define GET(p, order) atomic_load_explicit(p, memory_order_##order, memory_scope_device)
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_##order, memory_scope_device)

global atomic_int ticket = ATOMIC_VAR_INIT(0);

kernel void table_of_generic_pointers(global int* out, global int* in, local int* scratch) {
  int own = 1, *each[] = {&own, in + G, scratch + L};
  scratch[L] = 1;
  out[G] = *each[G % 3] + (to_private(each[G % 3]) != 0);
}
kernel void zeroed_static(global int* out) {
  static global int zeros[4];
  out[atomic_fetch_add(&ticket, 1) % 64] = zeros[G % 4];
}

kernel void release_and_acquire(global int* out, global atomic_int* in) {
  if (G == 0) out[0] = 7, SET(in, 1, release);
  if (G != 16) return;
  while (!GET(in, acquire));
  out[1] = out[0];
}
kernel void relaxed_between_fences(global int* out, global atomic_int* in) {
  if (G == 0) out[0] = 7, FENCE(release), SET(in, 1, relaxed);
  if (G != 16) return;
  while (!GET(in, relaxed));
  FENCE(acquire);
  out[1] = out[0];
}
kernel void flag_as_lock(global int* in) {
  for (bool done = false; !done;)
    if (!atomic_flag_test_and_set((global atomic_flag*)in)) {
      in[1]++, done = true;
      atomic_flag_clear((global atomic_flag*)in);
    }
}
kernel void looking_back(global int* out, global atomic_int* in) {
  out[G] = G;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  if (L == 0) {
    while (GET(in, acquire) != get_group_id(0));
    SET(in, get_group_id(0) + 1, release);
  }
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  if (G >= 16 && out[G - 16] != G - 16) printf("wrong");
}

kernel void broadcast_of_the_one_that_is_set(global int* out, global int* in) {
  int base;
  if (L == 0) base = atomic_add(in, 16);
  out[work_group_broadcast(base, 0) + L] = sub_group_broadcast(base, 0);
}

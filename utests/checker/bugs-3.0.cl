// As bugs.cl, in OpenCL C 3.0.
#define G get_global_id(0)
#define L get_local_id(0)
#define SET(p, order, scope) atomic_exchange_explicit(p, 1, memory_order_##order, memory_scope_##scope)
#define AWAIT(p, order, scope) while (!atomic_load_explicit(p, memory_order_##order, memory_scope_##scope))

global int table[8];
global int counter;

kernel void past_generic_pointer(global int* out, global int* in) {
  int own[2] = {1, 2}, *either = G % 2 ? (int*)own : (int*)in;
  out[G] = either[2]; // out-of-bounds
}
kernel void cast_to_wrong_space(global int* out, global int* in) {
  out[G] = *to_local((int*)in); // out-of-bounds
}
kernel void past_program_variable(global int* out) {
  out[G] = table[G % 9]; // out-of-bounds
}
kernel void past_read_write_image(read_write image2d_t image) {
  if (G == 0) write_imagef(image, (int2)0, read_imagef(image, (int2)(8, 0))); // out-of-bounds
}

kernel void plain_program_counter(global int* out) {
  counter++; // data-race
}
kernel void initialised_without_barrier(global int* out) {
  local atomic_int count;
  if (L == 0) atomic_init(&count, 0);
  out[G] = atomic_fetch_add(&count, 1); // data-race
}
kernel void flag_without_release(global int* out, global atomic_int* in) {
  if (G == 0) out[0] = 7, SET(in, acquire, device);
  if (G != 16) return;
  AWAIT(in, acquire, device);
  out[1] = out[0]; // data-race
}
kernel void flag_without_acquire(global int* out, global atomic_int* in) {
  if (G == 0) out[0] = 7, SET(in, release, device);
  if (G != 16) return;
  AWAIT(in, relaxed, device);
  out[1] = out[0]; // data-race
}
kernel void flag_for_one_group(global atomic_int* in) {
  if (G == 0) SET(in, release, work_group);
  if (G == 16) AWAIT(in, acquire, work_group); // data-race
}

kernel void unset_atomic(global int* out) {
  local atomic_int count;
  out[G] = atomic_fetch_add(&count, 1); // uninitialised
}
kernel void unset_in_reduction(global int* out) {
  int x;
  if (L < 8) x = 1;
  out[G] = work_group_reduce_add(x); // uninitialised
}

kernel void shuffle_is_no_barrier(global int* out, local int* scratch) {
  scratch[L] = sub_group_shuffle((int)L, 0) + L;
  out[G] = sub_group_any(1) + scratch[0]; // data-race
}
__attribute__((intel_reqd_sub_group_size(8)))
kernel void race_between_sub_groups(global int* out, local int* scratch) {
  scratch[L] = L;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = scratch[L ^ 8]; // data-race
}
kernel void reduction_in_a_branch(global int* out) {
  if (L < 4) out[G] = sub_group_reduce_add(1); // sub-group-divergence
}
kernel void shuffle_from_inactive(global int* out) {
  if (L < 4) out[G] = sub_group_shuffle((int)L, 5); // uninitialised
}

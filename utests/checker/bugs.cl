// One planted bug in each kernel. The comment on its line gives the kind of finding.
// launch.py runs each as 64 work-items in groups of 16, and explains the arguments' names.
#define G get_global_id(0)
#define L get_local_id(0)

typedef struct { char tag; int value; } Tagged;
typedef struct { global int* data; int count; } Span;
typedef struct { int items[3]; int count; } List;

constant int primes[4] = {2, 3, 5, 7};
constant sampler_t unclamped = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t unclamped_unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;

kernel void write_past_end(global int* out) {
  out[G + 1] = 1; // out-of-bounds
}
kernel void read_before_start(global int* out, global int* in) {
  out[G] = in[(int)G - 1]; // out-of-bounds
}
kernel void into_parent(global int* part) {
  part[G + 1] = 1; // out-of-bounds
}
kernel void into_neighbour(global int* out, global int* in) {
  if (G == 0) out[in - out] = 1; // out-of-bounds
}
kernel void past_constant_argument(global int* out, constant int* in) {
  out[G] = in[G * 2]; // out-of-bounds
}
kernel void past_constant_table(global int* out) {
  out[G] = primes[G % 5]; // out-of-bounds
}
kernel void known_index_past_table(global int* out) {
  int count = 4;
  out[G] = primes[count]; // out-of-bounds
}
kernel void known_index_past_vector(global int* out, global int4* in) {
  int4 v = in[0];
  int count = 4;
  out[G] = v[count]; // out-of-bounds
}
kernel void past_local_array(global int* out) {
  local int a[16], b[16];
  b[L] = 0;
  a[L + 1] = 1; // out-of-bounds
}
kernel void past_local_argument(local int* scratch) {
  scratch[L * 2] = 1; // out-of-bounds
}
kernel void past_private_array(global int* out) {
  int a[4] = {0};
  for (int i = 0; i <= 4; ++i) a[i] = i; // out-of-bounds
  out[G] = a[3];
}
kernel void constant_index(global int* out) {
  int a[4] = {0}, *p = a;
  out[G] = p[4]; // out-of-bounds
}
int element(global int* p, int i) {
  return p[i]; // out-of-bounds
}
kernel void in_callee(global int* out, global int* in) { out[G] = element(in, G + 1); }
kernel void vector_tail(global int* out, global int* in) {
  out[G] = vload4(0, in + G).x; // out-of-bounds
}
kernel void pointer_in_struct(global int* out, global int* in) {
  Span span = {in, 64}, copy = span;
  out[G] = copy.data[G + 1]; // out-of-bounds
}
kernel void chosen_pointer(global int* out, global int* in, global int* part) {
  out[G] = (G % 2 ? part : in)[G + 1]; // out-of-bounds
}
kernel void atomic_past_end(global int* in) {
  atomic_inc(in + G + 1); // out-of-bounds
}
kernel void struct_past_end(global Tagged* out) {
  Tagged t = {1, 2};
  out[G] = t; // out-of-bounds
}
kernel void null_buffer(global int* null) {
  null[G] = 1; // out-of-bounds
}
kernel void into_next_row(global int* out) {
  local int tile[5][4];
  tile[L / 4][L % 4] = tile[4][L % 4] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = tile[L / 4][L % 4 + 1]; // out-of-bounds
}
kernel void into_next_member(global int* out) {
  List list = {{0}};
  for (int i = 0; i < 4; ++i) list.items[list.count++] = 7; // out-of-bounds
  out[G] = list.count;
}
kernel void into_member_in_buffer(global List* in) {
  if (G < 16) in[G].items[G % 4] = 7; // out-of-bounds
}
kernel void rounded_into_neighbour(global int* out, global int* in) {
  if (G == 0) *(global int*)(((ulong)out + 4 * (in - out) + 3) & ~3ul) = 1; // out-of-bounds
}
kernel void unsigned_wraps(global int* out, global int* in) {
  uint i = G;
  out[i] = in[max(i - 1, 0u)]; // out-of-bounds
}
kernel void past_pointer_table(global int* out, global int* in, global int* part) {
  global int* planes[2] = {in, part};
  out[G] = planes[G % 2][G + 1]; // out-of-bounds
}
kernel void past_vector(global int* out) {
  int4 v = 1;
  v[G % 5] = 2; // out-of-bounds
  out[G] = v.x;
}
kernel void past_vector_in_buffer(global int4* in) {
  if (G < 8) in[G][G % 5] = 2; // out-of-bounds
}
kernel void lane_past_end(global int4* in) {
  if (G <= 16) in[G].y = 2; // out-of-bounds
}
kernel void scrambled_pointer(global int* out) {
  if (G == 0) *(global int*)((ulong)out * 2 / 2 + 260) = 1; // out-of-bounds
}
kernel void past_by_builtin(global float* out) {
  out[G] = fract(G * 0.3f, out + G + 64); // out-of-bounds
}
kernel void past_halves(global half* out) {
  if (G == 0) vstore_half4((float4)1, 32, out); // out-of-bounds
}
kernel void copy_too_long(global int* in, local int* scratch) {
  event_t done = async_work_group_copy(scratch, in, 17, 0); // out-of-bounds
  wait_group_events(1, &done);
}
kernel void normalised_read(global int* out, read_only image2d_t image) {
  out[G] = read_imagef(image, unclamped_unit, (float2)(G / 32.0f, 0.5f)).x; // out-of-bounds
}
kernel void image_read(global int* out, read_only image2d_t image) {
  out[G] = read_imagef(image, unclamped, (int2)(G, 0)).x; // out-of-bounds
}
kernel void image_write(write_only image2d_t image) {
  write_imagef(image, (int2)(0, G), (float4)1); // out-of-bounds
}

kernel void write_to_read_only(global int* readonly) {
  readonly[G] = 1; // read-only
}
kernel void read_of_write_only(global int* out, global int* writeonly) {
  out[G] = writeonly[G]; // write-only
}
kernel void misaligned_int(global int* out, global char* in) {
  out[G] = *(global int*)(in + 1); // misaligned
}
kernel void misaligned_vector(global int* out) {
  if (G == 0) *(global int4*)(out + 1) = 0; // misaligned
}
kernel void misaligned_struct(global Tagged* out, global char* in) {
  if (G == 0) out[0] = *(global Tagged*)(in + 2); // misaligned
}
kernel void misaligned_in_padded_tile(global int* out) {
  local float tile[16][5];
  *(local float4*)tile[L] = 1; // misaligned
}
int share(int total, int parts) {
  return total / parts; // division-by-zero
}
kernel void known_zero(global int* out) { out[G] = share(G, 0); }
kernel void quotient_of_itself(global int* out, global int* in) {
  int x = in[G];
  out[G] = x / x; // division-by-zero
}
kernel void quotient(global int* out, global int* in) {
  out[G] = 100 / in[G]; // division-by-zero
}
kernel void vector_remainder(global int* out, global int* in) {
  out[G] = ((int2)7 % (int2)(1, in[G])).x; // division-by-zero
}

kernel void barrier_in_branch(global int* out) {
  if (L < 8) barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
kernel void early_return(global int* out) {
  if (G >= 60) return;
  barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
kernel void uneven_loop(global int* out) {
  for (int i = L; i < 20; i += 16) barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
kernel void uneven_flags(global int* out) {
  barrier(L % 2 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE); // barrier-divergence
}
kernel void one_of_two_awaited(global int* in, local int* scratch) {
  async_work_group_copy(scratch, in, 8, 0); // async-copy-unawaited
  event_t second = async_work_group_copy(scratch + 8, in, 8, 0);
  wait_group_events(1, &second);
}
kernel void uneven_copy(global int* in, local int* scratch) {
  event_t done = async_work_group_copy(scratch, in, 16 - L % 2, 0); // async-copy-divergence
  wait_group_events(1, &done);
}
kernel void copy_never_awaited(global int* out, global int* in, local int* scratch) {
  async_work_group_copy(scratch, in + G - L, 16, 0); // async-copy-unawaited
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = scratch[L];
}
void synchronise(void) {
  barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
}
kernel void barrier_in_both_branches(global int* out) {
  if (L % 2) synchronise();
  else out[G] = 1, synchronise();
}

kernel void missing_barrier(global int* out, local int* scratch) {
  scratch[L] = L;
  out[G] = L > 0 ? scratch[L - 1] : 0; // data-race
}
kernel void missing_second_barrier(global int* out, local int* scratch) {
  scratch[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  int next = L < 15 ? scratch[L + 1] : 0;
  scratch[L] = next; // data-race
}
kernel void global_fence_for_local(global int* out, local int* scratch) {
  scratch[L] = L;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[G] = scratch[15 - L]; // data-race
}
kernel void local_fence_for_global(global int* out, global int* in) {
  in[G] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = in[G ^ 1]; // data-race
}
kernel void first_reader_overwrites(global int* out, global int* in) {
  out[G] = in[G - L];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (L == 0) in[G] = 7; // data-race
}
kernel void same_lane(global int4* in) {
  if (G < 16) in[G].xy = in[0].yz + 1; // data-race
}
kernel void between_groups(global int* out) {
  if (L == 0) out[0] = G; // data-race
}
kernel void barrier_between_groups(global int* out, global int* in) {
  in[G] = L;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[G] = G >= 16 ? in[G - 16] : 0; // data-race
}
kernel void plain_counter(global int* in) {
  in[0] += 1; // data-race
}
kernel void atomic_and_plain(global int* out, global int* in) {
  if (G == 0) atomic_inc(in);
  if (G == 1) out[0] = in[0]; // data-race
}
kernel void same_byte(global char* out) {
  out[G / 2] = G; // data-race
}
kernel void aliased_arguments(global int* in, global int* alias) {
  if (G == 0) in[5] = 100;
  if (G == 1) alias[5] = 200; // data-race
}
kernel void copy_without_barrier(global int* out, local int* scratch) {
  scratch[L] = L;
  event_t done = async_work_group_copy(out + G - L, scratch, 16, 0); // data-race
  wait_group_events(1, &done);
}
kernel void use_before_wait(global int* out, global int* in, local int* scratch) {
  event_t done = async_work_group_copy(scratch, in + G - L, 16, 0);
  out[G] = scratch[L]; // data-race
  wait_group_events(1, &done);
}
kernel void bytes_of_one_word(global int* out) {
  local uchar flags[4];
  if (L < 2) flags[L] = 1;
  if (L == 2) out[G] = flags[0]; // data-race
}
kernel void lockstep_reduction(global int* out, volatile local int* scratch) {
  scratch[L] = L + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 8; s > 0; s /= 2) if (L < s) scratch[L] += scratch[L + s]; // data-race
}
kernel void overlapping_compaction(global int* out, global int* in) {
  local int count, base;
  if (L == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  int slot = atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (L == 0) base = atomic_add(in, count - 1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[base + slot] = G; // data-race
}
kernel void last_group_without_fence(global int* out, global int* in) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (L != 0) return;
  out[get_group_id(0)] = G;
  if (atomic_inc(in) == 3) out[4] = out[0]; // data-race
}
kernel void unrelated_atomics(global int* out, global int* in) {
  if (L == 0) out[0] = atomic_inc(in); // data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(in + 1);
}
kernel void counter_cleared_without_barrier(global int* out) {
  local int count;
  if (L == 0) count = 0;
  out[G] = atomic_inc(&count); // data-race
}
kernel void total_cleared_by_first_group(global int* out, global int* in) {
  if (G == 0) out[0] = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_add(out, in[G]); // data-race
}
kernel void stencil_in_place(global int* in) {
  if (G > 0) in[G] = in[G - 1] + 2; // data-race
}

kernel void unset_sum(global int* out, global int* in) {
  int sum;
  for (int i = 0; i < 4; ++i) sum += in[i];
  out[G] = sum; // uninitialised
}
kernel void unset_on_one_path(global int* out) {
  float x;
  if (G > 0) x = 1;
  if (sqrt(x) > 0) out[G] = 1; // uninitialised
}
kernel void unset_index(global int* out, global int* in) {
  int i;
  out[G] = in[i]; // uninitialised
}
kernel void unset_element(global int* out) {
  int a[4];
  for (int i = 0; i < 3; ++i) a[i] = i;
  out[G] = a[G % 4]; // uninitialised
}
kernel void unset_lane(global int4* out) {
  int4 v;
  v.xyz = 1;
  if (G == 0) out[0] = v; // uninitialised
}
kernel void unset_member(global Tagged* out) {
  Tagged t;
  t.tag = 1;
  if (G == 0) out[0] = t; // uninitialised
}
kernel void unset_local(global int* out, local int* scratch) {
  if (L < 15) scratch[L] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = scratch[15 - L]; // uninitialised
}
kernel void unset_histogram(global int* out) {
  local int bins[16];
  atomic_inc(bins + L % 4);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = bins[L % 4]; // uninitialised
}
kernel void unset_into_lane(global int4* in) {
  int x;
  if (G < 16) in[G].y = x; // uninitialised
}
kernel void unset_union(global int* out) {
  union { float real; int bits; } pun;
  if (G > 0) pun.real = G;
  out[G] = pun.bits; // uninitialised
}
kernel void unset_member_in_local(global Tagged* out) {
  local Tagged staged[16];
  staged[L].tag = 1;
  if (G < 32) out[G] = staged[L]; // uninitialised
}
int sign_of(int x) {
  if (x > 0) return 1;
  if (x < 0) return -1;
}
kernel void missing_return(global int* out, global int* in) {
  out[G] = sign_of(in[G]); // uninitialised
}
kernel void unset_in_later_round(global int* out) {
  for (int round = 0; round < 2; ++round) {
    int best;
    if (round == 0) best = 1;
    out[G] = best; // uninitialised
  }
}
kernel void unset_halo(global int* out, global int* in) {
  local float row[18];
  row[L + 1] = in[G];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = convert_int_sat(0.25f * row[L] + 0.5f * row[L + 1] + 0.25f * row[L + 2]); // uninitialised
}
kernel void unset_flags(global int* out, global int* in) {
  uint flags;
  flags |= 1u << L;
  out[G] = flags & in[G]; // uninitialised
}
Tagged tagged(int value) {
  Tagged t;
  t.value = value;
  return t;
}
kernel void unset_member_of_result(global int* out) {
  out[G] = tagged(G).tag; // uninitialised
}
kernel void unset_expectation(global int* in) {
  int expected;
  atomic_cmpxchg(in, expected, 1); // uninitialised
}
kernel void unset_bitmap(global uchar* out) {
  uchar bits;
  for (int i = 0; i < 7; ++i) bits |= 1 << i;
  out[G] = bits; // uninitialised
}
kernel void unset_carry(global int* out, local int* scratch) {
  int count = 1 + (scratch[L] > 0);
  if (count == 2) out[G] = 1; // uninitialised
}
kernel void unset_lane_index(global int* out) {
  int4 v = (int4)(G, 1, 2, 3);
  int i;
  out[G] = v[i]; // uninitialised
}
kernel void unset_by_way_of_memory(global int* out, local int* scratch) {
  int forgotten, table[2] = {0};
  table[G % 2] = forgotten;
  scratch[L] = table[1];
  out[G] = scratch[L]; // uninitialised
}
kernel void unset_structs_in_buffer(global Tagged* out, global Tagged* in) {
  if (G < 32) in[G] = out[G]; // uninitialised
}
kernel void unset_buffer(global int* out) {
  out[G] += 1; // uninitialised
}

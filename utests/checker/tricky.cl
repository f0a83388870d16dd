// Correct kernels that invite false alarms. launch.py runs them as it does those of bugs.cl.
#define G get_global_id(0)
#define L get_local_id(0)

typedef struct { char tag; int value; } Tagged;
typedef struct { global int* data; int count; } Span;
typedef struct { int value; int _pad0; } Padded;
typedef struct { int count; int items[1]; } Growing;
typedef struct { char kind; union { char small; int large; }; } Variant;

constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void based_at_one(global int* out, global int* in) {
  Span span = {in - 1, 64};
  out[G] = span.data[G + 1];
}
kernel void end_pointer(global int* out, global int* in) {
  int sum = 0;
  for (global int *p = in, *end = in + 64; p != end; ++p) sum += *p;
  out[G] = sum;
}
kernel void through_integer(global int* out, global int* in) {
  out[G] = *(global int*)((ulong)in + 4 * G);
}
kernel void swapped_pointers(global int* out, local int* scratch) {
  local int other[16];
  local int *from = scratch, *to = other;
  from[L] = L;
  for (int step = 1; step < 16; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[L] = from[L] + (L >= step ? from[L - step] : 0);
    local int* was = from;
    from = to, to = was;
  }
  out[G] = from[L];
}
kernel void all_rows_as_one(global int* out) {
  local int a[4][4], b[4][4];
  a[0][L] = 1, ((local int*)b)[L] = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  local int* end = &a[L / 4][4];
  out[G] = end[-1] + (&b[1][0])[L % 12] + vload4(0, b[L / 4]).w;
}
kernel void open_ended_struct(global int* out, global Growing* in) { out[G] = in->items[G % 63]; }
kernel void rebased_pointer(global int* out, global int* in) {
  *(global int*)((ulong)out + ((ulong)(in + G) - (ulong)in)) = 1;
}
kernel void carved_scratch(global int* out, local char* scratch) {
  local short *low = (local short*)scratch, *high = low + 16;
  low[L] = L, high[L] = G;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = low[15 - L] + high[L ^ 1];
}
kernel void unaligned_vload(global int* out, global int* in) { out[G] = vload4(0, in + G % 8).w; }
kernel void last_vload3(global int* out, global int* in) { out[G] = vload3(0, in + 61).z; }
kernel void clamped_image(global int* out, read_only image2d_t image) {
  out[G] = read_imagef(image, clamped, (int2)(G, -1)).x;
}
kernel void guarded_division(global int* out, global int* in) { out[G] = in[G] ? 9 / in[G] : 0; }
kernel void unused_null(global int* out, global int* null) { out[G] = null ? null[G] : 0; }

kernel void struct_padding(global Tagged* out) {
  Tagged t;
  t.tag = 1, t.value = 2;
  if (G < 32) out[G] = t;
}
kernel void padding_through_local(global Tagged* out) {
  local Tagged staged[16];
  staged[L].tag = 1, staged[L].value = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  Tagged t = staged[15 - L];
  if (G < 32) out[G] = t;
}
kernel void padding_word_by_word(global uint* out, local Tagged* scratch) {
  local Tagged staged[2][8];
  Tagged t;
  t.tag = 1, t.value = 2;
  staged[L / 8][L % 8].tag = 1, staged[L / 8][L % 8].value = 2;
  if (L < 8) scratch[L].tag = 1, scratch[L].value = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = G < 16 ? ((local uint*)staged)[L] : G < 32 ? ((local uint*)scratch)[L] : *(uint*)&t;
}
kernel void named_padding(global Padded* out) {
  Padded p;
  p.value = 1;
  if (G < 32) out[G] = p;
}
kernel void smaller_variant(global Variant* out) {
  Variant v;
  v.kind = 0, v.small = 1;
  if (G < 32) out[G] = v;
}
kernel void unused_fourth_lane(global float* out) {
  float4 a, b = 1;
  a.xyz = G;
  out[G] = dot((a * b + sin(a)).xyz, b.xyz) + length(cross(a, b));
}
kernel void bit_by_bit(global uint* out) {
  uint word;
  for (int i = 0; i < 32; ++i) word = (word & ~(1u << i)) | ((uint)G >> i % 6 & 1) << i;
  out[G] = word;
}
kernel void masked_off(global int* out, local int* scratch) {
  if (L < 8) scratch[L] = L;
  int mask = -(L < 8);
  out[G] = (scratch[L] & mask) + bitselect(0, scratch[L], mask) + scratch[L] * (L < 8);
}
kernel void masked_by_or(global int* out, local int* scratch) {
  if (L < 8) scratch[L] = L;
  int outside = L >= 8;
  if (outside | (scratch[L] > 3)) out[G] = scratch[L] | -outside;
  if (outside | scratch[L]) out[G] = 0;
}
kernel void unset_lanes_decide_nothing(global int4* out) {
  int4 v, valid = (int4)(-1, -1, 0, 0);
  v.xy = G;
  if (G < 16) out[G] = (valid && v > 3) + (!valid || v > 3);
}
kernel void fields_of_three_bits(global uint* out) {
  uint word, other;
  for (int i = 0; i < 10; ++i) word = word << 3 | (G + i) % 8;
  for (int i = 0; i < 5; ++i) other = other * 8 + i;
  out[G] = (word & 0x3fffffff) + (other << 17);
}
kernel void bitmaps_in_memory(global uint* out) {
  local uchar nibbles[16];
  uint bits[2];
  for (int i = 0; i < 37; ++i) bits[i / 32] = bits[i / 32] & ~(1u << i % 32) | (G & 1) << i % 32;
  nibbles[L] = nibbles[L] & 0xf0 | L;
  out[G] = bits[0] + (bits[1] >> G % 5 & 1) + (nibbles[L] & 15);
}
kernel void shifted_in(global uint* out) {
  uint word;
  for (int i = 0; i < 4; ++i) word = word << 8 | (uchar)G;
  out[G] = word;
}
kernel void tail_never_stored(global float* out, global int* in) {
  local float tile[16];
  if (G < 60) tile[L] = in[G];
  barrier(CLK_LOCAL_MEM_FENCE);
  float result = fmax(tile[L] * 2, 0.0f);
  if (G < 60) out[G] = result;
}
kernel void tail_through_builtins(global float* out) {
  local float tile[16];
  if (G < 60) tile[L] = L;
  int quotient;
  float cosine, result = sincos(tile[L], &cosine) + remquo(tile[L], 3.0f, &quotient);
  if (G < 60) out[G] = result + cosine;
}
kernel void three_lanes(global float3* out) {
  float3 v;
  v.x = 1, v.y = 2, v.z = 3;
  if (G < 16) out[G] = normalize(v);
}
kernel void lane_by_lane(global int4* writeonly) {
  if (G < 16) writeonly[G].x = 1, writeonly[G].yzw = 2, writeonly[G].wzyx = G;
}
kernel void unset_but_unused(global int* out) {
  int a[4], x, y = x + 1;
  a[0] = 1;
  int b = a[1];
  out[G] = G < 64 ? a[0] : y + b;
}
kernel void unset_not_selected(global int* out) {
  int x;
  out[G] = select(x, 1, (int)(G < 64));
}
kernel void word_from_bytes(global uint* out) {
  union { uint word; uchar bytes[4]; } u;
  u.bytes[0] = G;
  uint x;
  x = (x & 0xffff0000) | 1;
  x = (x & 0x0000ffff) | 0x20000;
  out[G] = (u.word & 0xff) + x;
}
void set(int* p) { *p = 1; }
kernel void set_by_callees(global float* out) {
  int x;
  float cosine;
  set(&x);
  out[G] = sincos((float)G, &cosine) + cosine + x;
}

kernel void adjacent_bytes(global char* out) { out[G] = G; }
kernel void a_lane_each(global int4* out) { out[G / 4][G % 4] = G; }
kernel void reads_other_lanes(global int4* in) {
  if (G < 16) in[G].w = in[15 - G].x + in[0].xyz.z;
}
kernel void same_value(global int* out) { out[0] = 1; }
kernel void only_readers(global int* in) {
  if (G > 0) in[G] = in[0];
}
kernel void in_place(global int* in, global int* alias) { alias[G] = in[G] + 1; }
kernel void reduction(global int* out, global int* in, local int* scratch) {
  scratch[L] = in[G];
  for (int half_size = 8; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L < half_size) scratch[L] += scratch[L + half_size];
  }
  if (L == 0) out[G] = scratch[0];
}
kernel void counter_of_each_group(global int* out) {
  if (L == 0) out[G] = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(out + G - L);
}
kernel void exchange_in_global(global int* out, global int* in) {
  in[G] = L;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[G] = in[G ^ 1];
}
kernel void barrier_in_some_groups(global int* out) {
  if (get_group_id(0) % 2) barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void compare_and_swap(volatile global int* in) {
  int old;
  do old = *in;
  while (atomic_cmpxchg(in, old, old + 2) != old);
}
kernel void last_group_sums(global int* out, global int* in) {
  if (L != 0) return;
  out[get_group_id(0)] = G;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(in) == 3) out[4] = out[0] + out[1] + out[2] + out[3];
}
kernel void async_copies(global int* out, global int* in, local int* scratch) {
  event_t done = async_work_group_copy(scratch, in + G - L, 16, 0);
  wait_group_events(1, &done);
  out[G] = scratch[15 - L];
}
kernel void joined_and_listed_events(global int* out, global int* in, local int* scratch) {
  event_t done[2];
  done[0] = async_work_group_copy(scratch, in, 4, 0);
  done[1] = async_work_group_copy(scratch + 4, in, 4, 0);
  for (int i = 2; i < 4; ++i) async_work_group_copy(scratch + 4 * i, in, 4, done[i % 2]);
  wait_group_events(2, done);
  out[G] = scratch[L];
}
kernel void double_buffered(global int* out, global int* in) {
  local int tiles[2][16];
  int sum = 0;
  event_t next = async_work_group_copy(tiles[0], in, 16, 0);
  for (int t = 0; t < 4; ++t) {
    wait_group_events(1, &next);
    if (t < 3) next = async_work_group_copy(tiles[~t & 1], in + 16 * (t + 1), 16, 0);
    sum += tiles[t & 1][15 - L];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  tiles[0][L] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  next = async_work_group_copy(out + G - L, tiles[0], 16, 0);
  wait_group_events(1, &next);
}
kernel void float_atomic_add(volatile global float* in) {
  union { uint bits; float real; } seen, next;
  do seen.real = *in, next.real = seen.real + 1;
  while (atomic_cmpxchg((volatile global uint*)in, seen.bits, next.bits) != seen.bits);
}
kernel void under_a_lock(global int* in) {
  for (bool done = false; !done;)
    if (atomic_cmpxchg(in, 0, 1) == 0) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      in[1] += G, done = true;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(in, 0);
    }
}
kernel void last_group_after_barrier(global int* out, global int* in) {
  local bool is_last;
  out[G] = G;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (L == 0) is_last = atomic_inc(in) == 3;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (is_last) in[L + 1] = out[L] + out[L + 16] + out[L + 32];
}
kernel void word_passed_along(global int* out, global int* in) {
  if (L != 0) return;
  size_t group = get_group_id(0);
  if (group == 0) out[0] = 7;
  else while (atomic_or(in + group - 1, 0) >= 0);
  if (group == 3) out[1] = out[0];
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(in + group, -1);
}
kernel void prints(global int* in) {
  if (G == 3) printf("%s %d\n", "three is", in[G]);
}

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

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { char c; short s[3]; float f; } Mixed;
typedef struct { double d; int i; } Turned;
typedef struct __attribute__((packed)) { char c; int i; } Packed;
typedef union { float f[3]; char c; } Either;
typedef struct { char tag; long16 v; } Large;

Large grow(Large l, char3 c, half4 h) { l.v.sf += c.z + (int)h.w; l.tag++; return l; }
char3 shrink(Packed p, Either e) { return (char3)(p.c, e.f[2], p.i); }
Turned turn(Mixed m) { Turned t = {m.f, m.s[2]}; m.c = 0; return t; }
double16 spread(Turned t) { return (double16)(t.d + t.i); }

// More than the registers hold, of both kinds.
long crowd(int a, long2 b, Mixed c, long2 d, long2 e, int f, float4 g, float4 h, float4 i, float j,
           double2 k, float l) {
  return a + b.y + c.c + d.y + e.y + f + (long)(g.w + h.w + i.w + j + k.y + l);
}

kernel void passes(global int* out) {
  Mixed m = {1, {2, 3, 4}, 5};
  Packed p = {6, 7};
  Either e = {{8, 9, 10}};
  Large l = {11, (long16)(12)};
  Large grown = grow(l, shrink(p, e), (half4)(13));
  out[0] = grown.v.sf * 100 + grown.tag + l.tag;
  out[1] = spread(turn(m)).sf * 10 + m.c;
  out[2] = crowd(1, 2, m, 4, 8, 16, 32, 64, 128, 256, 512, 1024);
}

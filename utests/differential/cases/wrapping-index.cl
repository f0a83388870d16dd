// An 8-bit index that wraps within a vector of work-items.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
typedef struct { char tag; int count; ushort2 pair; short parts[3]; long total; } Record;
constant int table[8] = {3, -1, 4, 1, -5, 9, 2, 6};
// launch: kernel kernel3 dimensions 1 global 512 1 1 local 256 1 1 offset 0 0 0 n 419 w 16 aliased 1
kernel void kernel3(global const uint* a, global const long4* b, global const Record* records, global const float* reals, global uint* out, global uint* twin, global int4* restrict aux, global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  uint hash = 1; int x = get_group_id(0) * get_local_size(0) + get_local_id(0); int i = x;
  int lid = (0) * get_local_size(0) + get_local_id(0), size = 1 * get_local_size(0), group = (0) * get_num_groups(0) + get_group_id(0);
  a += 65536; b += 65536; records += 65536; reals += 65536;
  local int tile[512]; board += group * 512;
  for (int e = lid; e < 512; e += size) { tile[e] = (int)e; scratch[e] = e * w; } BARRIER;
  char v0 = (char)((uint)((char)((char)((aux[0 * 2048 + ((i & ~255) + (uchar)(i + 250))]).s2) & (char)(char)116L)) * (char)7);
  uchar v1 = (uchar)((uint)((uchar)((uchar)(((int)n % 3)) > 0 ? (uchar)1 % (uchar)(((int)n % 3)) : 1)) - (uint)((uchar)(sub_sat((uchar)(((int)n / 4)), (uchar)((aux[clamp((int)(uint)(ushort)((uint)i + 65528), 0, 3) * 2048 + ((i & ~255) + (uchar)(i + 250))]).s0)))));
  hash = hash * 31 + (uint)v0;
  hash = hash * 31 + (uint)v1;
  out[((uint)i + 3) * 4 + 0] ^= hash;
}

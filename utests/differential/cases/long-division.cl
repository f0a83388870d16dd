// Quotients and high products of 64 bits, at the ends of their range, and halved indices.
// launch: kernel k dimensions 1 global 1000 1 1 local 0 0 0 offset 0 0 0 n 12 w 3 aliased 0
kernel void k(global const ulong* a, global const uint2* b, global const uchar* records,
    global const float* reals, global uint* out, global uint* twin, global ulong* aux,
    global uint* counters, global uint* board, local uint* scratch, int n, int w) {
  int g = get_global_id(0);
  out[g] = b[g / 2].y ^ records[(g + w) / 2] ^ as_uint(reals[min(g >> 1, 300)]);
  ulong x = g < 64 ? (1uL << g) - 1 : g < 128 ? -1uL << g : a[g] >> (g & 63), hash = 0;
  for (int i = 0; i < 20 * n; i++) {
    ulong y = i < 64 ? 1uL << i : i < 128 ? -1uL >> i : i < 140 ? 134L - i : a[i] >> (i & 63);
    hash = hash * 31 + x / y + 3 * (x % y) + 5 * ((long)x / (long)y) + 7 * ((long)x % (long)y);
    hash ^= mul_hi(x, y) + mul_hi(x, hash) + mul_hi(x, 0xfedcba9876543211uL);
  }
  aux[g] = hash;
}

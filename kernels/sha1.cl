// The SHA-1 compression of one 64-byte block for each work-item, with a rolling message schedule.
__kernel void sha1(__global const uint* blocks, __global uint* digests) {
  size_t id = get_global_id(0);
  uint w[16];
  for (int t = 0; t < 16; t++) w[t] = blocks[id * 16 + t];

  uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
#pragma unroll
  for (int t = 0; t < 80; t++) {
    if (t >= 16)
      w[t & 15] = rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1u);
    uint f = t < 20   ? bitselect(d, c, b) + 0x5a827999
             : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
             : t < 60 ? bitselect(b, c, b ^ d) + 0x8f1bbcdc
                      : (b ^ c ^ d) + 0xca62c1d6;
    uint next = rotate(a, 5u) + f + e + w[t & 15];
    e = d;
    d = c;
    c = rotate(b, 30u);
    b = a;
    a = next;
  }

  __global uint* digest = digests + id * 5;
  digest[0] = a + 0x67452301;
  digest[1] = b + 0xefcdab89;
  digest[2] = c + 0x98badcfe;
  digest[3] = d + 0x10325476;
  digest[4] = e + 0xc3d2e1f0;
}

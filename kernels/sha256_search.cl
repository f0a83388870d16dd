// Proof of work: the first word of SHA-256's compression of a header, for each nonce.
#define ROTR(x, n) rotate((x), 32u - (n))

__kernel void sha256_search(__constant uint* header, __constant uint* state, __constant uint* k,
                            __global uint* out) {
  uint w[64];
  for (int t = 0; t < 16; t++) w[t] = header[t];
  w[3] = get_global_id(0);
  for (int t = 16; t < 64; t++) {
    uint s0 = ROTR(w[t - 15], 7) ^ ROTR(w[t - 15], 18) ^ (w[t - 15] >> 3);
    uint s1 = ROTR(w[t - 2], 17) ^ ROTR(w[t - 2], 19) ^ (w[t - 2] >> 10);
    w[t] = w[t - 16] + s0 + w[t - 7] + s1;
  }

  uint a = state[0], b = state[1], c = state[2], d = state[3];
  uint e = state[4], f = state[5], g = state[6], h = state[7];
  for (int t = 0; t < 64; t++) {
    uint t1 = h + (ROTR(e, 6) ^ ROTR(e, 11) ^ ROTR(e, 25)) + ((e & f) ^ (~e & g)) + k[t] + w[t];
    uint t2 = (ROTR(a, 2) ^ ROTR(a, 13) ^ ROTR(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g;
    g = f;
    f = e;
    e = d + t1;
    d = c;
    c = b;
    b = a;
    a = t1 + t2;
  }
  out[get_global_id(0)] = state[0] + a;
}

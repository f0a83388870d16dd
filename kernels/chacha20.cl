// Encrypts one 64-byte block for each work-item, with the state held as four uint4 rows.
void quarter_rounds(uint4* a, uint4* b, uint4* c, uint4* d) {
  *a += *b;
  *d = rotate(*d ^ *a, (uint4)(16));
  *c += *d;
  *b = rotate(*b ^ *c, (uint4)(12));
  *a += *b;
  *d = rotate(*d ^ *a, (uint4)(8));
  *c += *d;
  *b = rotate(*b ^ *c, (uint4)(7));
}

__kernel void chacha20(__constant uint4* state, __global uint4* data) {
  uint block = get_global_id(0);
  uint4 counter = state[3] + (uint4)(block, 0, 0, 0);
  uint4 a = state[0], b = state[1], c = state[2], d = counter;
  for (int round = 0; round < 10; round++) {
    quarter_rounds(&a, &b, &c, &d);
    b = b.yzwx, c = c.zwxy, d = d.wxyz;
    quarter_rounds(&a, &b, &c, &d);
    b = b.wxyz, c = c.zwxy, d = d.yzwx;
  }
  data[4 * block + 0] ^= a + state[0];
  data[4 * block + 1] ^= b + state[1];
  data[4 * block + 2] ^= c + state[2];
  data[4 * block + 3] ^= d + counter;
}

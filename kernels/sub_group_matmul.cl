// A matrix product in which each work-item computes four rows of a column. A sub-group loads a
// piece of each row of A once, and hands its elements round.
__kernel void sub_group_matmul(__global const float* a, __global const float* b, __global float* c,
                               int n) {
  int col = get_global_id(0), row = 4 * get_global_id(1);
  int lane = get_sub_group_local_id(), lanes = get_max_sub_group_size();
  float sums[4] = {0.0f};
  for (int first = 0; first < n; first += lanes) {
    float pieces[4];
    for (int r = 0; r < 4; r++) pieces[r] = a[(row + r) * n + first + lane];
    for (int k = 0; k < lanes; k++) {
      float element = b[(first + k) * n + col];
      for (int r = 0; r < 4; r++) sums[r] += sub_group_shuffle(pieces[r], k) * element;
    }
  }
  for (int r = 0; r < 4; r++) c[(row + r) * n + col] = sums[r];
}

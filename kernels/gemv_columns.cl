// s = A^T * r, as in the biconjugate gradient method, accumulated in global memory.
__kernel void gemv_columns(__global float* a, __global float* r, __global float* s, int rows,
                           int cols) {
  int j = get_global_id(0);
  if (j < cols) {
    s[j] = 0.0f;
    for (int i = 0; i < rows; i++) s[j] += a[i * cols + j] * r[i];
  }
}

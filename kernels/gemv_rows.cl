// y = A * x, one row for each work-item.
__kernel void gemv_rows(__global const float* a, __global const float* x, __global float* y,
                        int rows, int cols) {
  int i = get_global_id(0);
  if (i < rows) {
    float dot = 0.0f;
    for (int j = 0; j < cols; j++) dot += a[i * cols + j] * x[j];
    y[i] = dot;
  }
}

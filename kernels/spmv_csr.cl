// A sparse matrix in compressed rows times a vector, one row for each work-item.
__kernel void spmv_csr(__global const float* restrict values, __global const int* restrict columns,
                       __global const int* restrict rowStart, __global const float* restrict x,
                       __global float* restrict y, const int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float total = 0.0f;
    for (int j = rowStart[row]; j < rowStart[row + 1]; j++) total += values[j] * x[columns[j]];
    y[row] = total;
  }
}

// A sparse matrix in the column-major ELLPACK-R format times a vector, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void spmv_ell(__global const double* values, __global const int* columns,
                       __global const int* rowLength, __global const double* x, __global double* y,
                       const int rows) {
  int row = get_global_id(0);
  if (row >= rows) return;
  double total = 0.0;
  int length = rowLength[row];
  for (int j = 0; j < length; j++) {
    int at = j * rows + row;
    total += values[at] * x[columns[at]];
  }
  y[row] = total;
}

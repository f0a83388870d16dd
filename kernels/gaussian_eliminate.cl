// Clears the column under one pivot. The host launches it for each pivot, on a shrinking range.
__kernel void gaussian_eliminate(__global float* a, int size, int pivot) {
  int col = get_global_id(0) + pivot + 1;
  int row = get_global_id(1) + pivot + 1;
  float factor = a[row * size + pivot] / a[pivot * size + pivot];
  a[row * size + col] -= factor * a[pivot * size + col];
}

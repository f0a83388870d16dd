// C = A * B, one element for each work-item.
__kernel void matmul_naive(const int M, const int N, const int K, __global const float* A,
                           __global const float* B, __global float* C) {
  const int col = get_global_id(0);
  const int row = get_global_id(1);
  float acc = 0.0f;
  for (int k = 0; k < K; k++) acc += A[row * K + k] * B[k * N + col];
  C[row * N + col] = acc;
}

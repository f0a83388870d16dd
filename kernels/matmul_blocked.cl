// C = A * B with tiles in local memory and a block of 4 x 4 results in each work-item's registers.
#define TS 32
#define TK 8
#define WPT 4
#define RTS (TS / WPT)

__kernel __attribute__((reqd_work_group_size(RTS, RTS, 1))) void
matmul_blocked(const int M, const int N, const int K, __global const float* restrict A,
               __global const float* restrict B, __global float* C) {
  __local float As[TK][TS];
  __local float Bs[TK][TS];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int col0 = get_group_id(0) * TS, row0 = get_group_id(1) * TS;

  float acc[WPT][WPT];
  for (int m = 0; m < WPT; m++)
    for (int n = 0; n < WPT; n++) acc[m][n] = 0.0f;

  for (int t = 0; t < K; t += TK) {
    for (int i = ty * RTS + tx; i < TS * TK; i += RTS * RTS) {
      As[i % TK][i / TK] = A[(row0 + i / TK) * K + t + i % TK];
      Bs[i / TS][i % TS] = B[(t + i / TS) * N + col0 + i % TS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TK; k++) {
      float b[WPT];
#pragma unroll
      for (int n = 0; n < WPT; n++) b[n] = Bs[k][tx + n * RTS];
#pragma unroll
      for (int m = 0; m < WPT; m++) {
        float a = As[k][ty + m * RTS];
#pragma unroll
        for (int n = 0; n < WPT; n++) acc[m][n] = mad(a, b[n], acc[m][n]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int m = 0; m < WPT; m++)
    for (int n = 0; n < WPT; n++) C[(row0 + ty + m * RTS) * N + col0 + tx + n * RTS] = acc[m][n];
}

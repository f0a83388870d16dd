// One time step of the heat in a chip. Each group loads its tile and a halo into local memory.
#define BLOCK 16

__kernel void hotspot(__global const float* power, __global const float* in, __global float* out,
                      int cols, int rows, float conductance, float ambient) {
  __local float tile[BLOCK + 2][BLOCK + 2];
  int tx = get_local_id(0) + 1, ty = get_local_id(1) + 1;
  int x = get_global_id(0), y = get_global_id(1);
  int at = y * cols + x;

  tile[ty][tx] = in[at];
  if (tx == 1) tile[ty][0] = in[x > 0 ? at - 1 : at];
  if (tx == BLOCK) tile[ty][BLOCK + 1] = in[x < cols - 1 ? at + 1 : at];
  if (ty == 1) tile[0][tx] = in[y > 0 ? at - cols : at];
  if (ty == BLOCK) tile[BLOCK + 1][tx] = in[y < rows - 1 ? at + cols : at];
  barrier(CLK_LOCAL_MEM_FENCE);

  float t = tile[ty][tx];
  float flow = tile[ty - 1][tx] + tile[ty + 1][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] - 4.0f * t;
  out[at] = t + power[at] + conductance * flow + 0.01f * (ambient - t);
}

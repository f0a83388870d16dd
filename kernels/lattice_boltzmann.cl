// One step of a D2Q9 fluid: pulls from the neighbours, then collides, or bounces off an obstacle.
__constant int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float weight[9] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                              1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

__kernel void lattice_boltzmann(__global const float* in, __global float* out,
                                __global const uchar* obstacle, int nx, int ny, float omega) {
  int x = get_global_id(0), y = get_global_id(1);
  int cell = y * nx + x, cells = nx * ny;

  float f[9], density = 0.0f;
  float2 u = 0.0f;
  for (int q = 0; q < 9; q++) {
    int fromX = x - cx[q], fromY = y - cy[q];
    fromX = fromX < 0 ? nx - 1 : fromX == nx ? 0 : fromX;
    fromY = fromY < 0 ? ny - 1 : fromY == ny ? 0 : fromY;
    f[q] = in[q * cells + fromY * nx + fromX];
    density += f[q];
    u += f[q] * (float2)(cx[q], cy[q]);
  }

  if (obstacle[cell]) {
    for (int q = 0; q < 9; q++) out[q * cells + cell] = f[opposite[q]];
  } else {
    u /= density;
    for (int q = 0; q < 9; q++) {
      float cu = 3.0f * (cx[q] * u.x + cy[q] * u.y);
      float equilibrium = weight[q] * density * (1.0f + cu + 0.5f * cu * cu - 1.5f * dot(u, u));
      out[q * cells + cell] = f[q] + omega * (equilibrium - f[q]);
    }
  }
}

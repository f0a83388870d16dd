// A seven-point stencil in double precision, over the interior of a volume.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define AT(x, y, z) ((x) + nx * ((y) + ny * (z)))

__kernel void stencil_3d(double c0, double c1, __global const double* in, __global double* out,
                         int nx, int ny, int nz) {
  int x = get_global_id(0) + 1;
  int y = get_global_id(1) + 1;
  int z = get_global_id(2) + 1;
  if (x < nx - 1 && y < ny - 1 && z < nz - 1)
    out[AT(x, y, z)] = c1 * (in[AT(x, y, z + 1)] + in[AT(x, y, z - 1)] + in[AT(x, y + 1, z)] +
                             in[AT(x, y - 1, z)] + in[AT(x + 1, y, z)] + in[AT(x - 1, y, z)]) -
                       c0 * in[AT(x, y, z)];
}

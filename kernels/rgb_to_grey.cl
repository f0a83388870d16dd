// The luma of packed three-byte pixels.
__kernel void rgb_to_grey(__global const uchar* rgb, __global uchar* grey, int pixels) {
  int i = get_global_id(0);
  if (i < pixels) {
    uchar3 p = vload3(i, rgb);
    grey[i] = (77 * p.x + 150 * p.y + 29 * p.z + 128) >> 8;
  }
}

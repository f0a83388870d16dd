// For each pixel, the shift at which a window of the left image best matches the right one.
#define WINDOW 5

__kernel void stereo_match(__global const uchar* left, __global const uchar* right,
                           __global uchar* disparity, int pitch, int shifts) {
  int x = get_global_id(0), y = get_global_id(1);
  uint least = UINT_MAX;
  int best = 0;
  for (int shift = 0; shift < shifts; shift++) {
    uint cost = 0;
    for (int j = 0; j < WINDOW; j++)
      for (int i = 0; i < WINDOW; i++)
        cost += abs_diff(left[(y + j) * pitch + x + i], right[(y + j) * pitch + x + i + shift]);
    if (cost < least) {
      least = cost;
      best = shift;
    }
  }
  disparity[y * get_global_size(0) + x] = best;
}

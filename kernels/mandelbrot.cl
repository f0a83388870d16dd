// The escape time of each point of the Mandelbrot set.
__kernel void mandelbrot(__global int* out, float left, float top, float step, int limit) {
  int px = get_global_id(0), py = get_global_id(1);
  float cx = left + px * step, cy = top + py * step;
  float x = 0.0f, y = 0.0f;
  int n = 0;
  while (n < limit && x * x + y * y <= 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    n++;
  }
  out[py * get_global_size(0) + px] = n;
}

// The diffusion coefficient of speckle-reducing anisotropic diffusion, on a flattened image.
__kernel void srad(__global const float* image, __global float* coefficient, int rows, int cols,
                   float q0) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  if (i >= rows * cols) return;
  int row = i / cols;
  int col = i % cols;

  float centre = image[i];
  float north = image[max(row - 1, 0) * cols + col] - centre;
  float south = image[min(row + 1, rows - 1) * cols + col] - centre;
  float west = image[row * cols + max(col - 1, 0)] - centre;
  float east = image[row * cols + min(col + 1, cols - 1)] - centre;

  float gradient = (north * north + south * south + west * west + east * east) / (centre * centre);
  float laplacian = (north + south + west + east) / centre;
  float mean = 1.0f + 0.25f * laplacian;
  float q = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (mean * mean);
  float c = 1.0f / (1.0f + (q - q0) / (q0 * (1.0f + q0)));
  if (c < 0.0f)
    c = 0.0f;
  else if (c > 1.0f)
    c = 1.0f;
  coefficient[i] = c;
}

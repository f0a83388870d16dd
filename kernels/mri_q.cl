// The Q matrix of a non-Cartesian MRI reconstruction: a sum of phases over the samples of k-space.
typedef struct {
  float x, y, z, magnitude;
} Sample;

__kernel void mri_q(__constant Sample* samples, int sampleCount, __global const float* x,
                    __global const float* y, __global const float* z, __global float* real,
                    __global float* imaginary) {
  int voxel = get_global_id(0);
  float px = x[voxel], py = y[voxel], pz = z[voxel];
  float re = 0.0f, im = 0.0f;
  for (int k = 0; k < sampleCount; k++) {
    float phase = 6.2831853f * (samples[k].x * px + samples[k].y * py + samples[k].z * pz);
    re += samples[k].magnitude * cos(phase);
    im += samples[k].magnitude * sin(phase);
  }
  real[voxel] = re;
  imaginary[voxel] = im;
}

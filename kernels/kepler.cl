// Solves Kepler's equation for each orbit by Newton's method, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void kepler(__global const double* meanAnomaly, __global const double* eccentricity,
                     __global double* radius) {
  size_t i = get_global_id(0);
  double m = meanAnomaly[i], e = eccentricity[i];
  double anomaly = e < 0.7 ? m : M_PI;
  double step;
  do {
    step = (anomaly - e * sin(anomaly) - m) / (1.0 - e * cos(anomaly));
    anomaly -= step;
  } while (fabs(step) > 1e-10);
  radius[i] = 1.0 - e * cos(anomaly);
}

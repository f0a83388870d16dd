// The nearest centre for each point. Features are stored one after another.
__kernel void kmeans_assign(__global const float* features, __global const float* centres,
                            __global int* membership, int points, int clusters, int dimensions) {
  unsigned int point = get_global_id(0);
  if (point < points) {
    int nearest = 0;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
      float distance = 0.0f;
      for (int f = 0; f < dimensions; f++) {
        float d = features[f * points + point] - centres[c * dimensions + f];
        distance += d * d;
      }
      if (distance < least) {
        least = distance;
        nearest = c;
      }
    }
    membership[point] = nearest;
  }
}

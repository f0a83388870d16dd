// The distance of every record from one place.
typedef struct {
  float latitude;
  float longitude;
} Place;

__kernel void nearest_neighbour(__global const Place* places, __global float* distances,
                                const int count, const float latitude, const float longitude) {
  int id = get_global_id(0);
  if (id < count) {
    __global const Place* place = places + id;
    float dy = latitude - place->latitude;
    float dx = longitude - place->longitude;
    distances[id] = sqrt(dx * dx + dy * dy);
  }
}

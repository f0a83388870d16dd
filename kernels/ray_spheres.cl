// Casts a ray through each pixel at a list of spheres, and lights the nearest hit.
typedef struct {
  float3 origin;
  float3 direction;
} Ray;

bool intersect(const Ray* ray, float4 sphere, float* t) {
  float3 toCentre = sphere.xyz - ray->origin;
  float along = dot(toCentre, ray->direction);
  float discriminant = along * along - dot(toCentre, toCentre) + sphere.w * sphere.w;
  if (discriminant < 0.0f) return false;
  *t = along - sqrt(discriminant);
  return *t > 0.0f;
}

__kernel void ray_spheres(__constant float4* spheres, int count, __global float* image, int width,
                          int height) {
  int pixel = get_global_id(0);
  if (pixel >= width * height) return;
  float u = (float)(pixel % width) / width - 0.5f;
  float v = (float)(pixel / width) / height - 0.5f;
  Ray ray = {(float3)(0.0f), normalize((float3)(u, v, 1.0f))};

  int hit = -1;
  float nearest = MAXFLOAT;
  for (int s = 0; s < count; s++) {
    float t;
    if (intersect(&ray, spheres[s], &t) && t < nearest) {
      nearest = t;
      hit = s;
    }
  }

  float shade = 0.0f;
  if (hit >= 0) {
    float3 normal = normalize(ray.direction * nearest - spheres[hit].xyz);
    float facing = max(-dot(normal, ray.direction), 0.0f);
    shade = 0.1f + 0.6f * facing + 0.3f * pow(facing, 12.5f);
  }
  image[pixel] = shade;
}

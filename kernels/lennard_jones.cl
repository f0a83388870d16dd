// The force on each atom from those of its listed neighbours that lie within the cut-off.
__kernel void lennard_jones(__global float4* force, __global const float4* position,
                            __global const int* neighbours, int neighbourCount, float cutoff2,
                            int atoms) {
  int i = get_global_id(0);
  if (i >= atoms) return;
  float4 p = position[i];
  float4 f = 0.0f;
  for (int j = 0; j < neighbourCount; j++) {
    float4 q = position[neighbours[j * atoms + i]];
    float dx = p.x - q.x, dy = p.y - q.y, dz = p.z - q.z;
    float r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff2) {
      float inverse2 = 1.0f / r2;
      float inverse6 = inverse2 * inverse2 * inverse2;
      float strength = inverse2 * inverse6 * (2.0f * inverse6 - 1.0f);
      f.x += dx * strength;
      f.y += dy * strength;
      f.z += dz * strength;
    }
  }
  force[i] = f;
}

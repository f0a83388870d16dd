// The acceleration of each body by all others, with tiles of bodies in local memory.
__kernel void nbody(__global const float4* bodies, __global float4* acceleration,
                    __local float4* tile, int count, float softening) {
  int lid = get_local_id(0);
  int size = get_local_size(0);
  float4 me = bodies[get_global_id(0)];
  float3 a = (float3)(0.0f);

  for (int first = 0; first < count; first += size) {
    tile[lid] = bodies[first + lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < size; j++) {
      float4 other = tile[j];
      float3 r = other.xyz - me.xyz;
      float inverse = rsqrt(dot(r, r) + softening);
      a += r * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  acceleration[get_global_id(0)] = (float4)(a, 0.0f);
}

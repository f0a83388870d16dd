// The source of the binaries beside it. They were made by the first release, and are never made
// again: every later release must open them.
typedef struct { int cell[300]; } Block;

constant int digits[4] = {1, 2, 3, 4};

kernel void k(global int* out) {
  local int shared;
  if (get_local_id(0) == 0) shared = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 4; ++i) shared = 10 * shared + digits[(i + *out) % 4];
  *out = (int)round(sqrt((float)shared * shared));
}

kernel void other(global Block* blocks, float3 value, read_only image2d_t image, sampler_t sampler) {
  blocks[0] = blocks[1];
  printf("%v4hlf\n", read_imagef(image, sampler, value.xy));
}

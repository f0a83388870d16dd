// One pass of a bitonic sort through global memory. The host launches it for each stage and stride.
__kernel void bitonic_global(__global uint* keys, uint stage, uint stride) {
  uint i = get_global_id(0);
  uint partner = i ^ stride;
  if (partner > i) {
    uint a = keys[i], b = keys[partner];
    bool ascending = (i & stage) == 0;
    if ((a > b) == ascending) {
      keys[i] = b;
      keys[partner] = a;
    }
  }
}

// Shortens all paths that can pass through node k. The host launches it for each k.
__kernel void floyd_warshall(__global uint* distance, const uint nodes, const uint k) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  uint through = distance[y * nodes + k] + distance[k * nodes + x];
  if (through < distance[y * nodes + x]) distance[y * nodes + x] = through;
}

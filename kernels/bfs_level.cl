// One level of a breadth-first search: every unvisited node looks for a neighbour in the frontier.
typedef struct {
  int firstEdge;
  int edgeCount;
} Node;

__kernel void bfs_level(__global const Node* nodes, __global const int* edges,
                        __global const int* depth, __global int* nextDepth, int level, int count) {
  int id = get_global_id(0);
  if (id >= count) return;
  int d = depth[id];
  if (d < 0) {
    Node node = nodes[id];
    for (int e = node.firstEdge; e < node.firstEdge + node.edgeCount; e++) {
      if (depth[edges[e]] == level) {
        d = level + 1;
        break;
      }
    }
  }
  nextDepth[id] = d;
}

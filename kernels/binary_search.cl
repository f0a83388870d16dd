// For each key, the first position in a sorted table whose value is not less.
__kernel void binary_search(__global const int* table, int size, __global const int* keys,
                            __global int* positions) {
  int id = get_global_id(0);
  int key = keys[id];
  int low = 0, high = size;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  positions[id] = low;
}

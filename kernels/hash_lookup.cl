// Looks up 64-bit keys in a hash table with linear probing. An empty slot holds 0.
ulong scramble(ulong x) {
  x = (x ^ (x >> 33)) * 0xff51afd7ed558ccdUL;
  x = (x ^ (x >> 33)) * 0xc4ceb9fe1a85ec53UL;
  return x ^ (x >> 33);
}

__kernel void hash_lookup(__global const ulong* table, uint mask, __global const ulong* keys,
                          __global int* slots) {
  size_t i = get_global_id(0);
  ulong key = keys[i];
  uint slot = scramble(key) & mask;
  while (true) {
    ulong found = table[slot];
    if (found == key || found == 0) {
      slots[i] = found ? slot : -1;
      return;
    }
    slot = (slot + 1) & mask;
  }
}

// The CRC-32 of each packet, a byte at a time through a table.
__kernel void crc32(__global const uchar* data, __global const uint* table, __global uint* out,
                    uint packetSize) {
  size_t packet = get_global_id(0);
  __global const uchar* p = data + packet * packetSize;
  uint crc = 0xffffffff;
  for (uint i = 0; i < packetSize; i++) crc = table[(crc ^ *p++) & 0xff] ^ (crc >> 8);
  out[packet] = ~crc;
}

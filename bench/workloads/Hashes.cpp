// Hashes, ciphers and text: integer work.
#include "Workload.h"

#include <array>
#include <bit>

using namespace bench;
using std::rotl, std::rotr;

static Array<uint32_t> randomWords(Run& run, int count) {
  return run.random<uint32_t>(count, 0, 0x1p32);
}

WORKLOAD(sha1) {
  int n = run.scaled(40'000);
  auto blocks = randomWords(run, 16 * n), digests = run.zeros<uint32_t>(5 * n);
  run.launch({n}, {64}, blocks, digests);
  run.expect(digests, [&](int i) {
    constexpr std::array<uint32_t, 5> start{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476,
                                            0xc3d2e1f0};
    constexpr uint32_t k[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    uint32_t w[80];
    auto state = start;
    for (int t = 0; t < 80; ++t) {
      w[t] = t < 16 ? blocks[i / 5 * 16 + t] : rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
      auto [a, b, c, d, e] = state;
      uint32_t f = t < 20        ? (b & c) | (~b & d)
                   : t / 20 == 2 ? (b & c) | (b & d) | (c & d)
                                 : b ^ c ^ d;
      state = {rotl(a, 5) + f + e + k[t / 20] + w[t], a, rotl(b, 30), c, d};
    }
    return start[i % 5] + state[i % 5];
  });
}

WORKLOAD(sha256_search) {
  int n = run.scaled(1 << 15);
  // The work does not depend on the values of the round constants, so they are random too.
  auto header = randomWords(run, 16), start = randomWords(run, 8), k = randomWords(run, 64);
  auto out = run.zeros<uint32_t>(n);
  run.launch({n}, {256}, header, start, k, out);
  run.expect(out, [&](int nonce) {
    uint32_t w[64];
    std::array<uint32_t, 8> state;
    std::copy(header.begin(), header.end(), w);
    std::copy(start.begin(), start.end(), state.begin());
    w[3] = nonce;
    for (int t = 16; t < 64; ++t)
      w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
             (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);
    for (int t = 0; t < 64; ++t) {
      auto [a, b, c, d, e, f, g, h] = state;
      h += (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) + k[t] + w[t];
      uint32_t mixed = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) | (c & (a | b)));
      state = {h + mixed, a, b, c, d + h, e, f, g};
    }
    return start[0] + state[0];
  });
}

WORKLOAD(chacha20) {
  int blocks = run.scaled(30'000);
  auto state = randomWords(run, 16), data = randomWords(run, 16 * blocks);
  run.launch({blocks}, {}, state, data);
  run.expect(data, [&](int i) {
    std::array<uint32_t, 16> x;
    std::copy(state.begin(), state.end(), x.begin());
    x[12] += i / 16;
    uint32_t start = x[i % 16];
    for (int round = 0; round < 20; ++round) {
      for (int column = 0, skew = round % 2; column < 4; ++column) {
        uint32_t &a = x[column], &b = x[4 + (column + skew) % 4];
        uint32_t &c = x[8 + (column + 2 * skew) % 4], &d = x[12 + (column + 3 * skew) % 4];
        d = rotl(d ^ (a += b), 16);
        b = rotl(b ^ (c += d), 12);
        d = rotl(d ^ (a += b), 8);
        b = rotl(b ^ (c += d), 7);
      }
    }
    return data[i] ^ (x[i % 16] + start);
  });
}

WORKLOAD(crc32) {
  auto shiftByte = [](uint32_t crc) {
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
    return crc;
  };
  int packets = run.scaled(6000), size = 188;
  std::vector<uint32_t> table(256);
  for (int i = 0; i < 256; ++i) table[i] = shiftByte(i);
  auto data = run.random<uint8_t>(packets * size, 0, 256);
  auto out = run.zeros<uint32_t>(packets);
  run.launch({packets}, {}, data, run.array(table), out, size);
  run.expect(out, [&](int packet) {
    uint32_t crc = ~0u;
    for (int i = 0; i < size; ++i) crc = shiftByte(crc ^ data[packet * size + i]);
    return ~crc;
  });
}

WORKLOAD(hash_lookup) {
  int size = run.scaled(1 << 16), n = run.scaled(160'000);
  std::vector<uint64_t> table(size);
  auto slotFor = [&](uint64_t key) {
    uint64_t x = key;
    for (uint64_t factor : {0xff51afd7ed558ccd, 0xc4ceb9fe1a85ec53}) x = (x ^ x >> 33) * factor;
    int slot = int((x ^ x >> 33) & (size - 1));
    while (table[slot] && table[slot] != key) slot = (slot + 1) & (size - 1);
    return slot;
  };
  for (uint64_t key : run.values<uint64_t>(size / 2, 1e12, 1e12 + size)) table[slotFor(key)] = key;
  auto keys = run.random<uint64_t>(n, 1e12, 1e12 + size);
  auto slots = run.zeros<int>(n);
  run.launch({n}, {128}, run.array(table), size - 1, keys, slots);
  run.expect(slots, [&](int i) { return table[slotFor(keys[i])] ? slotFor(keys[i]) : -1; });
}

WORKLOAD(string_search) {
  int length = run.scaled(1'000'000), patternLength = 5;
  auto text = run.random<char>(length, 'a', 'i'),
       pattern = run.random<char>(patternLength, 'a', 'i');
  auto matches = run.zeros<int>(1);
  run.launch({length}, {256}, text, length, pattern, patternLength, matches);
  run.expect(matches, [&](int) {
    return sum(0, length - patternLength + 1,
               [&](int i) { return std::equal(pattern.begin(), pattern.end(), &text[i]); });
  });
}

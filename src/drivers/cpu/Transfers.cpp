#include "drivers/cpu/Transfers.h"

#include "drivers/cpu/Pool.h"
#include "support/Arithmetic.h"
#include "support/Machine.h"

#include <emmintrin.h>

#include <algorithm>
#include <cstring>

namespace cruller::cpu {
namespace {

using drivers::Place;
using drivers::Size3;

/// Long rows are shared out in pieces of this size. Every pattern's size divides it.
constexpr size_t pieceSize = size_t{64} << 10;

/// Less than this is not worth another thread.
constexpr size_t bytesPerThread = size_t{128} << 10;

constexpr size_t lineSize = 64;
constexpr size_t longestPattern = 128;

bool isContiguous(const Place& place, const Size3& region) {
  return (region[1] == 1 || place.rowPitch == region[0]) &&
         (region[2] == 1 || place.slicePitch == region[0] * region[1]);
}

struct Position {
  size_t x, y, z;
  std::byte* in(const Place& place) const {
    return reinterpret_cast<std::byte*>(place.address) + z * place.slicePitch + y * place.rowPitch +
           x;
  }
};

/// Calls move(position, size) for runs of bytes that cover the region.
template <class Move>
void forEachRun(Size3 region, bool contiguous, unsigned threads, Move move) {
  const size_t bytes = volume(region);
  if (contiguous) region = {bytes, 1, 1};
  threads = std::clamp<size_t>(bytes / bytesPerThread, 1, threads);
  if (threads == 1 && contiguous) return move(Position{0, 0, 0}, bytes);

  struct Runs final : Work {
    Runs(const Size3& region, Move& move) : region(region), move(move) {}
    void run(uint64_t first, uint64_t count) noexcept override {
      while (count != 0) {
        size_t row = first / perRow, piece = first % perRow, x = piece * pieceSize;
        size_t pieces = std::min(count, perRow - piece);
        move(Position{x, row % region[1], row / region[1]},
             std::min(pieces * pieceSize, region[0] - x));
        first += pieces;
        count -= pieces;
      }
      _mm_sfence(); // Streaming stores are ordered by nothing else.
    }
    const Size3& region;
    Move& move;
    const size_t perRow = divideUp(region[0], pieceSize);
  } runs(region, move);
  runInParallel(runs, {.count = runs.perRow * region[1] * region[2],
                       .threads = threads,
                       .grain = divideUp(pieceSize, region[0])});
}

/// Writes `size` bytes around the cache, which saves reading each line before it is overwritten.
/// source(offset) gives the bytes for that offset, and at least a line of them.
template <class Source>
void stream(std::byte* to, size_t size, Source source) {
  size_t at = std::min(size, -reinterpret_cast<uintptr_t>(to) % lineSize);
  std::memcpy(to, source(0), at);
  for (; at + lineSize <= size; at += lineSize) {
    const auto* from = reinterpret_cast<const __m128i*>(source(at));
    __m128i line[] = {_mm_loadu_si128(from), _mm_loadu_si128(from + 1), _mm_loadu_si128(from + 2),
                      _mm_loadu_si128(from + 3)};
    for (int i = 0; i < 4; ++i) _mm_stream_si128(reinterpret_cast<__m128i*>(to + at) + i, line[i]);
  }
  std::memcpy(to + at, source(at), size - at);
}

/// memcpy sees one thread's part only, and so cannot tell when the whole overflows the cache.
bool overflowsCache(size_t bytesTouched, unsigned threads) {
  return threads > 1 && bytesTouched > cacheSize();
}

} // namespace

void copy(Place to, Place from, Size3 region, unsigned threads) {
  const bool streaming = overflowsCache(2 * volume(region), threads);
  forEachRun(region, isContiguous(to, region) && isContiguous(from, region), threads,
             [&](Position at, size_t size) {
               std::byte* target = at.in(to);
               const std::byte* source = at.in(from);
               // Reading a CL_MEM_USE_HOST_PTR buffer into its own memory is allowed.
               if (target == source) return;
               if (streaming)
                 stream(target, size, [&](size_t offset) { return source + offset; });
               else
                 std::memmove(target, source, size);
             });
}

void fill(Place to, std::span<const std::byte> pattern, Size3 region, unsigned threads) {
  // Long enough to give a line from any phase of the longest pattern.
  std::byte repeated[2 * longestPattern];
  std::memcpy(repeated, pattern.data(), pattern.size());
  for (size_t size = pattern.size(); size < sizeof repeated; size *= 2)
    std::memcpy(repeated + size, repeated, size);

  const bool streaming = overflowsCache(volume(region), threads);
  const bool oneByte = std::memcmp(repeated, repeated + 1, pattern.size()) == 0;
  forEachRun(region, isContiguous(to, region), threads, [&](Position at, size_t size) {
    std::byte* target = at.in(to);
    if (streaming)
      return stream(target, size,
                    [&](size_t offset) { return repeated + offset % longestPattern; });
    if (oneByte) return void(std::memset(target, std::to_integer<int>(repeated[0]), size));
    for (; size >= longestPattern; size -= longestPattern, target += longestPattern)
      std::memcpy(target, repeated, longestPattern);
    std::memcpy(target, repeated, size);
  });
}

} // namespace cruller::cpu

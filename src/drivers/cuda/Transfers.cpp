#include "drivers/cuda/Transfers.h"

#include "support/Arithmetic.h"

#include <bit>
#include <utility>

namespace cruller::cuda {
namespace {

using drivers::Place;
using drivers::Size3;

/// CUDA's limit for a copy of a region.
constexpr size_t widestPitch = INT32_MAX;

void* pointerTo(const Place& place) { return reinterpret_cast<void*>(place.address); }

Place shifted(Place place, size_t bytes) {
  place.address += bytes;
  return place;
}

Result copyBytes(StreamHandle stream, const Place& to, const Place& from, size_t size) {
  if (from.onHost) return api().cuMemcpyHtoDAsync(to.address, pointerTo(from), size, stream);
  if (to.onHost) return api().cuMemcpyDtoHAsync(pointerTo(to), from.address, size, stream);
  return api().cuMemcpyDtoDAsync(to.address, from.address, size, stream);
}

/// CUDA counts a slice's pitch in rows.
bool fitsOneCopy(const Place& place, const Size3& region) {
  return place.rowPitch >= region[0] && place.rowPitch <= widestPitch &&
         (region[2] == 1 || place.slicePitch % place.rowPitch == 0);
}

RegionCopy::End endAt(const Place& place, const Size3& region) {
  return {.memory = place.onHost ? RegionCopy::Memory::Host : RegionCopy::Memory::Device,
          .host = place.onHost ? place.address : 0,
          .device = place.onHost ? 0 : place.address,
          .rowPitch = place.rowPitch,
          .rowsPerSlice = region[2] == 1 ? region[1] : place.slicePitch / place.rowPitch};
}

/// The 32 bits that the pattern repeats, if it does.
std::optional<uint32_t> wordOf(std::span<const std::byte> pattern) {
  if (!std::has_single_bit(pattern.size())) return std::nullopt;
  std::array<std::byte, 4> word;
  for (size_t i = 0; i < word.size(); ++i) word[i] = pattern[i % pattern.size()];
  for (size_t i = 0; i < pattern.size(); ++i)
    if (pattern[i] != word[i % word.size()]) return std::nullopt;
  return std::bit_cast<uint32_t>(word);
}

/// Returns how many bytes it has filled: at least one pattern.
size_t seed(StreamHandle stream, const Place& to, std::span<const std::byte> pattern, size_t size) {
  if (auto word = wordOf(pattern); word && to.address % 4 == 0 && size >= 4) {
    check(api().cuMemsetD32Async(to.address, *word, size / 4, stream), "fill GPU memory");
    return size / 4 * 4;
  }
  // A copy this small is taken from the host at once.
  std::array<std::byte, 4096> block;
  size_t used = std::min(size, block.size() / pattern.size() * pattern.size());
  for (size_t at = 0; at < used; at += pattern.size()) std::ranges::copy(pattern, &block[at]);
  check(api().cuMemcpyHtoDAsync(to.address, block.data(), used, stream), "fill GPU memory");
  return used;
}

} // namespace

bool isDense(const Place& place, const Size3& region) {
  return (region[1] == 1 || place.rowPitch == region[0]) &&
         (region[2] == 1 || place.slicePitch == region[0] * region[1]);
}

void issueCopy(StreamHandle stream, Place to, Place from, Size3 region) {
  if (volume(region) == 0) return;
  if (isDense(to, region) && isDense(from, region)) {
    check(copyBytes(stream, to, from, volume(region)), "copy memory");
  } else if (fitsOneCopy(to, region) && fitsOneCopy(from, region)) {
    RegionCopy copy{endAt(from, region), endAt(to, region), region[0], region[1], region[2]};
    check(api().cuMemcpy3DAsync(&copy, stream), "copy a region");
  } else {
    const unsigned outermost = region[2] > 1 ? 2 : 1;
    const auto pitch = outermost == 2 ? &Place::slicePitch : &Place::rowPitch;
    for (size_t i = 0, count = std::exchange(region[outermost], 1); i < count; ++i)
      issueCopy(stream, shifted(to, i * to.*pitch), shifted(from, i * from.*pitch), region);
  }
}

/// What is filled is copied beside itself until it covers a row, then a slice, then the region.
void issueFill(StreamHandle stream, Place to, std::span<const std::byte> pattern, Size3 region) {
  if (volume(region) == 0) return;
  if (isDense(to, region)) region = {volume(region), 1, 1};
  const Size3 pitches{1, to.rowPitch, to.slicePitch};
  Size3 filled{seed(stream, to, pattern, region[0]), 1, 1};
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    while (filled[dimension] < region[dimension]) {
      Size3 more = filled;
      more[dimension] = std::min(filled[dimension], region[dimension] - filled[dimension]);
      issueCopy(stream, shifted(to, filled[dimension] * pitches[dimension]), to, more);
      filled[dimension] += more[dimension];
    }
  }
}

} // namespace cruller::cuda

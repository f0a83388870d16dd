// Where loads and stores fall in memory: from lane to lane, and relative to each other.
#pragma once

#include "vectorizer/analysis/Shapes.h"

#include <map>

namespace cruller::vectorizer {

enum class AccessPattern {
  Uniform,
  Contiguous, ///< Each lane's bytes follow those of the lane before, or precede them.
  Spaced,     ///< With gaps so small that loading them too is cheaper than skipping them.
  Scattered,
};

AccessPattern patternOf(const llvm::Instruction& access, const Shapes& shapes);

/// Where lanes are scattered but each row's element follows that of the row before: how many rows
/// fill 16 bytes. Otherwise 0.
unsigned rowsPerBlock(const llvm::Instruction& access, const Shapes& alongLanes,
                      const Shapes& alongRows);

/// An address of which only one index differs between lanes.
struct IndexedAddress {
  llvm::Value* index;
  int64_t scale;
  /// Whether C's rules keep index * scale within the size of the object.
  bool isInBounds;
};

std::optional<IndexedAddress> asIndexed(const llvm::Value* address, const Shapes& shapes);

/// Whether an index seems to move on at every second lane, as into an image of half the size.
bool isHalved(const llvm::Value* index, const Shapes& shapes);

/// For a scattered access: the element index in its address, if that may well turn out to count up
/// from lane to lane. Clamped and wrapped indices mostly do, and so do many in tables of
/// neighbours. For a load it may also be a halved one.
llvm::Value* likelyContiguousIndex(const llvm::Instruction& access, const Shapes& shapes);

/// The one value of 32 bits in which the lanes' addresses differ, without the uniform offsets that
/// neighbouring accesses add to it. Null if there is none, or if a loop hands it on to the next
/// iteration, which would have to wait for it.
llvm::Value* independentIndex(llvm::Value* address, const Shapes& shapes);

/// An address as a constant plus a sum of scaled values.
class LinearAddress {
public:
  enum class Extension { None, Signed, Unsigned };
  using Terms = std::map<std::pair<llvm::Value*, Extension>, uint64_t>;

  /// With `throughWraps`, 32-bit arithmetic is taken apart even where it may wrap.
  LinearAddress(llvm::Value* address, const llvm::DataLayout& layout, bool throughWraps);

  Terms terms;
  int64_t constant = 0;
  /// How many of the address's low bits the sum is sure to give.
  unsigned bits = Shape::allBits;

private:
  void add(llvm::Value* value, uint64_t scale, Extension extension, unsigned bitsIfWraps,
           unsigned depth);

  const llvm::DataLayout* layout;
  bool throughWraps;
};

/// How many bytes further the access lies in each iteration of its loop, if that is a constant.
std::optional<int64_t> stepIn(const llvm::Loop& loop, llvm::Instruction& access);

/// The sizes that a function's buffers must stay below, for it to take strides on trust.
class BufferLimits {
public:
  /// In place of an argument: the limit for addresses that cannot be traced, which may lead to
  /// shared virtual memory.
  static constexpr unsigned anyObject = ~0u;

  /// Notes that the access relies on so many bits of its address.
  void rely(const llvm::Instruction& access, unsigned bits);

  void include(const BufferLimits& other);

  std::optional<uint64_t> of(unsigned argument) const;

private:
  void lower(unsigned argument, unsigned bits);

  std::map<unsigned, unsigned> bitsByArgument;
};

} // namespace cruller::vectorizer

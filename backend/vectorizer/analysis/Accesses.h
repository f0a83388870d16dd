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

/// For a scattered access: the element index in its address, if that may well turn out to count up
/// from lane to lane. Clamped and wrapped indices mostly do, and so do many in tables of
/// neighbours.
llvm::Value* likelyContiguousIndex(const llvm::Instruction& access, const Shapes& shapes);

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

/// The size that buffers must stay below for this access to rely on so many bits of its address.
uint64_t bufferSizeLimit(const llvm::Instruction& access, unsigned bits);

} // namespace cruller::vectorizer

// How a value differs between neighbouring work-items, and how instructions carry that along.
#pragma once

#include <llvm/IR/Instruction.h>

namespace cruller::vectorizer {

class Shape {
public:
  static constexpr unsigned allBits = 64;

  /// Of a value that the analysis has not reached yet.
  Shape() = default;

  static Shape uniform() { return strided(0); }
  static Shape varying() { return {Kind::Varying, 0, 0}; }

  /// The low `bits` bits of lane i are those of lane 0 + i * stride. Fewer than all are known of
  /// an index that was computed in 32 bits and then extended, since it may have wrapped.
  static Shape strided(int64_t stride, unsigned bits = allBits) {
    return {Kind::Strided, stride, bits};
  }

  bool isKnown() const { return kind != Kind::Unknown; }
  bool isVarying() const { return kind == Kind::Varying; }
  /// Uniform values are strided too.
  bool isStrided() const { return kind == Kind::Strided; }
  bool isExact() const { return isStrided() && validBits == allBits; }
  bool isUniform() const { return isStrided() && step == 0; }

  int64_t stride() const { return step; }
  unsigned bits() const { return validBits; }

  /// The most that is true of both.
  Shape meet(Shape other) const;

  bool operator==(const Shape&) const = default;

private:
  enum class Kind : uint8_t { Unknown, Strided, Varying };
  Shape(Kind kind, int64_t step, unsigned bits) : step(step), validBits(bits), kind(kind) {}

  int64_t step = 0;
  unsigned validBits = 0;
  Kind kind = Kind::Unknown;
};

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Shape shape);

/// 1 for a scalar.
unsigned elementsOf(const llvm::Type* type);

/// The shape of what an instruction computes from its operands alone. Not all may be uniform.
Shape propagate(const llvm::Instruction& instruction,
                llvm::function_ref<Shape(const llvm::Value*)> shapeOf);

/// An address is taken to be strided if this many of its bits are. Should it wrap between two
/// work-items, they would access memory 4 GiB apart, which cannot lie in one object that is any
/// smaller. So one check of the buffers' sizes, at the launch, covers all such accesses.
inline constexpr unsigned trustedAddressBits = 32;

/// How far apart that check leaves room for a tile's work-items to be.
inline constexpr uint64_t trustedAddressSpan = 1 << 20;

/// In bytes, if an access through this address may rely on it.
std::optional<int64_t> trustedStride(Shape address);

} // namespace cruller::vectorizer

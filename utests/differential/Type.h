// OpenCL C's scalar and vector types.
#pragma once

#include <string>

namespace differential {

struct Type {
  enum Kind { Signed, Unsigned, Real };

  Kind kind;
  int bits;
  int width = 1;

  bool operator==(const Type&) const = default;

  bool isReal() const { return kind == Real; }
  bool isVector() const { return width > 1; }
  int size() const { return bits / 8 * (width == 3 ? 4 : width); }
  Type as(Kind other) const { return {other, bits, width}; }
  Type widened(int lanes) const { return {kind, bits, lanes}; }
  Type element() const { return widened(1); }

  /// Arithmetic in this type wraps. Narrow scalars would be promoted to int, which does not.
  Type wrapping() const { return {Unsigned, isVector() || bits > 32 ? bits : 32, width}; }

  std::string name() const {
    std::string base = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    if (kind == Real) base = bits == 32 ? "float" : "double";
    return (kind == Unsigned ? "u" : "") + base + (isVector() ? std::to_string(width) : "");
  }
};

inline constexpr Type Int{Type::Signed, 32}, Uint{Type::Unsigned, 32};
inline constexpr Type Long{Type::Signed, 64}, Ulong{Type::Unsigned, 64};

} // namespace differential

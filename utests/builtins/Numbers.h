// OpenCL C's scalar types on the host, and arguments that tend to find faults.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <string>
#include <vector>

namespace cruller::test {

using Half = _Float16;
/// Holds every value of every OpenCL C type.
using Exact = long double;

template <class T>
constexpr bool isReal = !std::is_integral_v<T>;

template <class T>
std::string typeName() {
  if (isReal<T>) return sizeof(T) == 2 ? "half" : sizeof(T) == 4 ? "float" : "double";
  const char* names[] = {"char", "short", "int", "long"};
  return (std::is_signed_v<T> ? "" : "u") + std::string(names[std::countr_zero(sizeof(T))]);
}

template <class T>
constexpr int digits = sizeof(T) == 2   ? 11
                       : sizeof(T) == 4 ? 24
                                        : 53;
template <class T>
constexpr int maxExponent = sizeof(T) == 2   ? 15
                            : sizeof(T) == 4 ? 127
                                             : 1023;

/// The spacing of T's values at x.
template <class T>
Exact ulpAt(Exact x) {
  return std::ldexp(1.0L, std::max(std::ilogb(x), 1 - maxExponent<T>) - (digits<T> - 1));
}

template <class T>
Exact largest() {
  return std::ldexp(2.0L, maxExponent<T>) - ulpAt<T>(std::ldexp(1.0L, maxExponent<T>));
}

/// Infinite where the specification prescribes the result, and it is another.
template <class T>
Exact errorInUlps(T result, Exact exact) {
  Exact got = result;
  if (std::isnan(exact) || std::isnan(got))
    return std::isnan(exact) == std::isnan(got) ? 0 : INFINITY;
  if (exact == 0 || std::isinf(exact))
    return got == exact && std::signbit(got) == std::signbit(exact) ? 0 : INFINITY;
  Exact overflow = std::ldexp(2.0L, maxExponent<T>);
  got = std::clamp(got, -overflow, overflow);
  return std::abs(got - std::clamp(exact, -overflow, overflow)) / ulpAt<T>(exact);
}

template <class T>
std::vector<T> edgeValues() {
  std::vector<T> values;
  if constexpr (isReal<T>) {
    Exact epsilon = ulpAt<T>(1);
    for (Exact x :
         {0.0L, 0.5L, 1.0L, 1.5L, 2.0L, 2.5L, 3.0L, 1 - epsilon / 2, 1 + epsilon, 1 / epsilon + 1,
          ulpAt<T>(0), ulpAt<T>(0) / epsilon, largest<T>(), Exact{INFINITY}, Exact{NAN}})
      values.insert(values.end(), {static_cast<T>(x), static_cast<T>(-x)});
  } else {
    using Limits = std::numeric_limits<T>;
    values = {0, 1, 2, 3, T(-1), T(-2), T(-3), Limits::min(), Limits::max(), T(Limits::max() - 1)};
  }
  return values;
}

template <class T>
T randomValue(std::mt19937_64& random) {
  uint64_t bits = random();
  if constexpr (isReal<T>) {
    Exact unit = std::ldexp(static_cast<Exact>(static_cast<int64_t>(bits)), -63);
    auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    switch (below(7)) {
    case 0:
      return std::ldexp(unit,
                        below(2 * maxExponent<T> + digits<T>) - maxExponent<T> - digits<T> + 2);
    case 1: return std::ldexp(unit, below(100) - 34);
    case 2: return unit * maxExponent<T> * 1.2;
    case 3: return 1 + std::ldexp(unit, -below(digits<T>));
    case 4: return std::round(std::ldexp(unit, below(24))) * std::numbers::pi_v<Exact> / 2;
    case 5: return std::round(std::ldexp(unit, below(18))) / 2;
    default: return unit * 4;
    }
  } else {
    return static_cast<T>(bits) >> random() % (8 * sizeof(T));
  }
}

/// Every vector width divides it.
inline constexpr size_t sampleCount = 48 * 250;

/// For the parameter at this position. The first three start with all combinations of their edge
/// values, as far as there is room.
template <class T>
std::vector<T> samples(unsigned position = 0) {
  const std::vector<T> edges = edgeValues<T>();
  const size_t period = position == 0 ? 1 : position == 1 ? 31 : 31 * 11;
  std::mt19937_64 random(position);
  std::vector<T> values(sampleCount);
  for (size_t i = 0; i < sampleCount; ++i)
    values[i] = i < sampleCount / 3 ? edges[i / period % edges.size()] : randomValue<T>(random);
  return values;
}

} // namespace cruller::test

// convert_ between all types in all modes, and the loads and stores of halves.
#include "Evaluate.h"

namespace cruller::test {
namespace {

struct Rounding {
  std::string suffix;
  Exact (*toInteger)(Exact);
};

const Rounding roundings[] = {
    {"_rte", roundevenl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

template <class To>
Exact converted(Exact x, const Rounding& rounding) {
  if constexpr (isReal<To>) {
    if (!std::isfinite(x)) return x;
    Exact rounded = rounding.toInteger(x / ulpAt<To>(x)) * ulpAt<To>(x);
    if (std::abs(rounded) <= largest<To>()) return rounded;
    bool roundsOutward = rounding.toInteger(std::copysign(0.75L, x)) != 0;
    return std::copysign(roundsOutward ? Exact{INFINITY} : largest<To>(), x);
  } else {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(x)) return 0;
    return std::clamp<Exact>(rounding.toInteger(x), Limits::min(), Limits::max()) + 0;
  }
}

testing::AssertionResult same(Exact got, Exact expected) {
  if (std::isnan(expected) ? std::isnan(got)
                           : got == expected && std::signbit(got) == std::signbit(expected))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << std::setprecision(21) << got << " is not " << expected;
}

template <class To, class From>
void check(Session& session, unsigned width) {
  std::vector<From> values = samples<From>();
  std::string name = "convert_" + vectorName<To>(width);
  std::vector<std::string> expressions;
  for (const Rounding& rounding : roundings)
    expressions.push_back(name + (isReal<To> ? "" : "_sat") + rounding.suffix + "(a)");
  expressions.push_back(name + "(a)");
  auto results = evaluate<To>(session, expressions, width, values);

  for (size_t i = 0; i < sampleCount; ++i) {
    Exact x = values[i];
    for (size_t r = 0; r < std::size(roundings); ++r)
      ASSERT_TRUE(same(results[r][i], converted<To>(x, roundings[r])))
          << expressions[r] << " of the " << typeName<From>() << " " << x;
    Exact plain = converted<To>(x, roundings[isReal<To> ? 0 : 1]);
    if (isReal<To> || plain == std::trunc(x))
      ASSERT_TRUE(same(results.back()[i], plain)) << "from the " << typeName<From>() << " " << x;
  }
}

DEVICE_SUITE(Conversions);

TEST_P(Conversions, ToReals) {
  forEach(RealTypes(), [&]<class To>(To) {
    forEach(Types<Half, float, double, int16_t, int32_t, uint32_t, int64_t, uint64_t>(),
            [&]<class From>(From) { check<To, From>(*this, 1); });
  });
}

TEST_P(Conversions, ToIntegers) {
  forEach(IntegerTypes(), [&]<class To>(To) {
    forEach(Types<float, double, int16_t, uint64_t>(),
            [&]<class From>(From) { check<To, From>(*this, 1); });
  });
}

TEST_P(Conversions, Vectors) {
  check<uint8_t, float>(*this, 4);
  check<int32_t, Half>(*this, 3);
  check<float, int64_t>(*this, 16);
}

TEST_P(Conversions, HalvesAreStoredRoundedAndLoadedExactly) {
  forEach(Types<float, double>(), [&]<class T>(T) {
    std::vector<T> values = samples<T>();
    // Just past a tie between two halves, by less than a float can tell.
    values.back() = 1 + 0x1p-11 + 0x1p-40;
    for (std::string name : {"_half", "_half3", "a_half3", "_half8"}) {
      std::vector<std::string> expressions;
      for (const Rounding& rounding : roundings)
        expressions.push_back("({ half h[16]; vstore" + name + rounding.suffix +
                              "(a, 1, h); vload" + name + "(1, h); })");
      unsigned width = name == "_half" ? 1 : name.back() - '0';
      auto results = evaluate<float>(*this, expressions, width, values);
      for (size_t r = 0; r < std::size(roundings); ++r)
        for (size_t i = 0; i < sampleCount; ++i)
          ASSERT_TRUE(same(results[r][i], converted<Half>(values[i], roundings[r])))
              << expressions[r] << " of " << values[i];
    }
  });
}

} // namespace
} // namespace cruller::test

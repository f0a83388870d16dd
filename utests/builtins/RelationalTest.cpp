// Relational functions and shuffles, whose vector forms are not just their scalar ones repeated.
#include "Evaluate.h"

namespace cruller::test {
namespace {

DEVICE_SUITE(Relationals);

template <class T, class Truth>
void checkTests(Session& session, unsigned width) {
#define WHEN(condition) [](Exact a, [[maybe_unused]] Exact b) -> bool { return condition; }
  const std::pair<const char*, bool (*)(Exact, Exact)> tests[] = {
      {"isnotequal(a, b)", WHEN(a != b)},
      {"islessequal(a, b)", WHEN(a <= b)},
      {"islessgreater(a, b)", WHEN(a < b || a > b)},
      {"isunordered(a, b)", WHEN(std::isunordered(a, b))},
      {"isinf(a)", WHEN(std::isinf(a))},
      {"isfinite(a)", WHEN(std::isfinite(a))},
      {"isnormal(a)", WHEN(std::isfinite(a) && std::ilogb(a) > -maxExponent<T>)},
      {"signbit(a)", WHEN(std::signbit(a))}};
  std::vector<T> a = samples<T>(0), b = samples<T>(1);
  std::vector<std::string> expressions;
  for (const auto& test : tests) expressions.push_back(test.first);
  auto results = evaluate<Truth>(session, expressions, width, a, b);
  Truth yes = width == 1 ? 1 : -1;
  for (size_t t = 0; t < expressions.size(); ++t)
    for (size_t i = 0; i < sampleCount; ++i)
      ASSERT_EQ(results[t][i], tests[t].second(a[i], b[i]) ? yes : 0)
          << expressions[t] << " of " << Exact(a[i]) << " and " << Exact(b[i]);
}

TEST_P(Relationals, TruthIsOneInScalarsAndAllOnesInVectors) {
  forEach(RealTypes(), [&]<class T>(T) { checkTests<T, int32_t>(*this, 1); });
  checkTests<Half, int16_t>(*this, 8);
  checkTests<float, int32_t>(*this, 3);
  checkTests<double, int64_t>(*this, 2);
}

TEST_P(Relationals, SelectTestsAScalarForZeroAndAVectorForItsSign) {
  Ints a = {1, 2, 3, 4}, b = {5, 6, 7, 8};
  std::vector<uint32_t> c = {0, 1, 0x8000'0000, 0x7FFF'FFFF};
  EXPECT_EQ(evaluate<int>(*this, {"select(a, b, c)"}, 1, a, b, c)[0], (Ints{1, 6, 7, 8}));
  EXPECT_EQ(evaluate<int>(*this, {"select(a, b, c)"}, 4, a, b, c)[0], (Ints{1, 2, 7, 4}));
}

TEST_P(Relationals, AnyAndAllLookAtSigns) {
  std::vector<int8_t> a = {1, 2, 3, 1, 2, -3, -1, -2, -3};
  EXPECT_EQ(evaluate<int>(*this, {"(int3)(any(a), all(a), any(a.z))"}, 3, a)[0],
            (Ints{0, 0, 0, 1, 0, 1, 1, 1, 1}));
}

TEST_P(Relationals, ShufflesUseOnlyTheMaskBitsThatTheyNeed) {
  std::vector<int16_t> a = samples<int16_t>(0), b = samples<int16_t>(1);
  std::vector<uint16_t> c = samples<uint16_t>(2);
  auto results = evaluate<int16_t>(*this, {"shuffle(a.lo, c)", "shuffle2(a, b, c)"}, 8, a, b, c);
  for (size_t i = 0; i < sampleCount; ++i) {
    size_t first = i / 8 * 8;
    ASSERT_EQ(results[0][i], a[first + c[i] % 4]);
    ASSERT_EQ(results[1][i], (c[i] & 8 ? b : a)[first + c[i] % 8]);
  }
}

} // namespace
} // namespace cruller::test

// Geometric functions, also where a sum of squares leaves the type's range.
#include "Evaluate.h"

#include <cfloat>

namespace cruller::test {
namespace {

DEVICE_SUITE(Geometry);

TEST_P(Geometry, LengthsAndDirectionsHoldAtEveryScale) {
  forEach(RealTypes(), [&]<class T>(T) {
    const Exact direction[] = {2.0L / 7, -3.0L / 7, 6.0L / 7};
    std::vector<Exact> lengths;
    std::vector<T> vectors;
    for (Exact unit = ulpAt<T>(0); 7 * unit <= largest<T>(); unit *= 2) {
      lengths.push_back(7 * unit);
      for (int part : {2, -3, 6}) vectors.push_back(part * unit);
    }
    auto results =
        evaluate<T>(*this, {"(A)length(a)", "(A)distance(a, (A)0)", "normalize(a)"}, 3, vectors);
    for (size_t i = 0; i < vectors.size(); ++i) {
      ASSERT_EQ(Exact(results[0][i]), lengths[i / 3]);
      ASSERT_EQ(Exact(results[1][i]), lengths[i / 3]);
      ASSERT_LE(errorInUlps(results[2][i], direction[i % 3]), 3) << "at length " << lengths[i / 3];
    }
  });
}

TEST_P(Geometry, NormalizeKeepsZeroAndPointsAtInfinity) {
  std::vector<float> vectors = {0, 0, -INFINITY, FLT_MAX, NAN, 1};
  EXPECT_THAT(evaluate<float>(*this, {"normalize(a)"}, 2, vectors)[0],
              testing::ElementsAre(0, 0, -1, 0, testing::IsNan(), testing::IsNan()));
}

TEST_P(Geometry, NormalizeKeepsSmallElementsBesideHugeOnes) {
  EXPECT_THAT(evaluate<float>(*this, {"normalize(a)"}, 2, std::vector{0x1p70f, 0x1.234568p-50f})[0],
              testing::ElementsAre(1, 0x1.234568p-120f));
}

TEST_P(Geometry, DotAndCross) {
  std::vector<float> a = {1, 2, 3, 4}, b = {-5, 7, 11, 13};
  auto results = evaluate<float>(*this, {"(A)dot(a, b)", "cross(a, b)"}, 4, a, b);
  EXPECT_EQ(results[0][0], 94);
  EXPECT_EQ(results[1], (std::vector<float>{1, -26, 17, 0}));
}

} // namespace
} // namespace cruller::test

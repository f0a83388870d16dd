#include "drivers/cpu/Pace.h"

#include <gmock/gmock.h>

namespace cruller::cpu {
namespace {

TEST(Pace, TrustsOnlyManyBriefLaunchesAndForgivesAnInterrupt) {
  Pace pace;
  EXPECT_GT(pace.expectedTime(1), 1'000'000'000U);
  pace.record(100, 1000);
  EXPECT_EQ(pace.expectedTime(500), 5000U);
  EXPECT_FALSE(pace.isSurelyBrief(100));

  for (int i = 0; i < 100; ++i) pace.record(100, 1000);
  EXPECT_TRUE(pace.isSurelyBrief(300));
  EXPECT_FALSE(pace.isSurelyBrief(500));
  pace.record(100, 20'000);
  EXPECT_TRUE(pace.isSurelyBrief(100));
  pace.record(100, 5'000'000);
  EXPECT_FALSE(pace.isSurelyBrief(100));
}

} // namespace
} // namespace cruller::cpu

#include "drivers/cpu/Tiling.h"
#include "support/Arithmetic.h"

#include <gmock/gmock.h>

namespace cruller::cpu {
namespace {

void forManyRanges(auto check) {
  for (Size3 tile : {Size3{1, 1, 1}, {32, 1, 1}, {16, 4, 1}, {24, 3, 1}})
    for (uint64_t wanted : {1, 8, 128, 8192})
      for (uint64_t x : {1UL, 7UL, 100UL, 1024UL, 10007UL, 3UL << 31})
        for (uint64_t y : {1, 6, 1080})
          for (uint64_t z : {1, 50}) {
            SCOPED_TRACE(testing::PrintToString(std::tuple(Size3{x, y, z}, tile, wanted)));
            check(Size3{x, y, z}, tile, wanted);
          }
}

uint64_t piecesOf(const Size3& range, const Size3& size) {
  return divideUp(range[0], size[0]) * divideUp(range[1], size[1]) * divideUp(range[2], size[2]);
}

TEST(Tiling, BoxesAreWholeTilesAndEnoughToShareOut) {
  forManyRanges([](const Size3& range, const Size3& tile, uint64_t wanted) {
    const Size3 box = chooseBox(range, tile, wanted);
    for (int d = 0; d < 3; ++d) ASSERT_TRUE(box[d] == range[d] || box[d] % tile[d] == 0);
    EXPECT_GE(2 * piecesOf(range, box), std::min(wanted, piecesOf(range, tile)));
  });
}

TEST(Tiling, ChosenGroupsDivideTheRangeWithinTheLimit) {
  forManyRanges([](const Size3& range, const Size3& tile, uint64_t wanted) {
    for (uint64_t limit : {2, 1024}) {
      const Size3 local = chooseLocalSize(range, tile, wanted, limit);
      for (int d = 0; d < 3; ++d) ASSERT_EQ(range[d] % local[d], 0U);
      EXPECT_LE(volume(local), limit);
    }
  });
}

TEST(Tiling, ChosenGroupsSuitTheTile) {
  EXPECT_EQ(chooseLocalSize({1920, 1080, 1}, {16, 4, 1}, 8, 1024), (Size3{240, 4, 1}));
  EXPECT_EQ(chooseLocalSize({1000000, 1, 1}, {32, 1, 1}, 8, 1024), (Size3{800, 1, 1}));
}

} // namespace
} // namespace cruller::cpu

// How a range is cut into work-groups where that is the driver's choice.
#pragma once

#include "binary/Metadata.h"

namespace cruller::cpu {

using binary::Size3;

/// For code that cannot tell: boxes that are multiples of `tile`, and about `wanted` of them where
/// the range has that many tiles. They need not divide the range.
Size3 chooseBox(const Size3& range, const Size3& tile, uint64_t wanted);

/// The tile itself, or a part of it, if the range has too few to keep half of `threads` busy.
Size3 shrinkTile(const Size3& range, Size3 tile, uint64_t threads);

/// For a NULL local size: one that divides the range, has at most `limit` work-items, suits `tile`
/// as far as it can, and leaves about `wanted` groups.
Size3 chooseLocalSize(const Size3& range, const Size3& tile, uint64_t wanted, uint64_t limit);

} // namespace cruller::cpu

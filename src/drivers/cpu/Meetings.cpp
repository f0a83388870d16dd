#include "drivers/cpu/Meetings.h"

#include <algorithm>

namespace cruller::cpu {

uint32_t holdMeeting(std::span<abi::Meeting* const> lanes) {
  uint64_t earliest = UINT64_MAX;
  for (const abi::Meeting* meeting : lanes)
    if (meeting) earliest = std::min(earliest, meeting->position);

  uint32_t present = 0, ballot = 0;
  struct {
    uint64_t value = 0, shadow = UINT64_MAX, origin = UINT64_MAX;
  } offered[mostLanes];
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    if (!lanes[lane] || lanes[lane]->position != earliest) continue;
    present |= 1U << lane;
    ballot |= uint32_t{lanes[lane]->value != 0} << lane;
    offered[lane] = {lanes[lane]->value, lanes[lane]->shadow, lanes[lane]->origin};
  }

  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    if (!(present >> lane & 1)) continue;
    abi::Meeting& meeting = *lanes[lane];
    if (meeting.kind == abi::Meeting::Kind::Ballot) meeting.value = ballot;
    if (meeting.kind != abi::Meeting::Kind::Shuffle) continue;
    const auto& source = offered[meeting.lane & (lanes.size() - 1)];
    meeting.value = source.value;
    meeting.shadow = source.shadow;
    meeting.origin = source.origin;
  }
  return present;
}

} // namespace cruller::cpu

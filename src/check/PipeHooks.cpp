// The uses of a pipe that OpenCL C leaves undefined.
#include "check/Hooks.h"

#include <fmt/core.h>

namespace cruller::check {

void hooks::followPipe(Item& item, uint32_t site, abi::PipeStep step, const abi::Pipe* pipe,
                       uint64_t reservation, uint32_t number) {
  Worker& worker = *item.worker;
  auto report = [&](std::string message) {
    worker.reportPipeMisuse(item, site, std::move(message));
  };
  if (step == abi::PipeStart) {
    if (number != pipe->packetSize)
      report(fmt::format("a packet of {} bytes, in a pipe that was made for packets of {}", number,
                         pipe->packetSize));
    return;
  }
  const bool isValid = reservation != CRULLER_NO_RESERVATION;
  if (step == abi::PipeReserve) {
    if (isValid) worker.reservations.insert({{pipe, reservation}, {&item, site}});
    return;
  }

  const auto open = worker.reservations.find({pipe, reservation});
  const auto count = static_cast<uint32_t>(reservation);
  if (!isValid)
    report("a reservation that is not valid, as when the pipe was full or empty");
  else if (open == worker.reservations.end())
    report("a reservation that has been committed, or is not this work-group's for this pipe");
  else if (step == abi::PipeCommit)
    worker.reservations.erase(open);
  else if (number >= count)
    report(fmt::format("packet {} of a reservation of {}", number, count));
}

void Worker::reportOpenReservations() {
  for (const auto& [reservation, maker] : reservations)
    reportPipeMisuse(*maker.first, maker.second, "a reservation that is never committed");
  reservations.clear();
}

} // namespace cruller::check

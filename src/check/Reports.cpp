// Puts the faults of kernels into words.
#include "check/Worker.h"

#include <fmt/format.h>

#include <bit>

namespace cruller::check {
namespace {

using checked::Space;

/// In the order of Fault.
constexpr const char* kinds[] = {"out-of-bounds",
                                 "read-only",
                                 "write-only",
                                 "misaligned",
                                 "data-race",
                                 "uninitialised",
                                 "division-by-zero",
                                 "barrier-divergence",
                                 "async-copy-divergence",
                                 "async-copy-unawaited",
                                 "sub-group-divergence",
                                 "pipe-misuse"};

std::vector<Frame> stackOf(const checked::Place* place) {
  std::vector<Frame> stack;
  for (; place; place = place->caller) stack.push_back({place->function, place->file, place->line});
  return stack;
}

std::string nameOf(const checked::Variable& variable) {
  return *variable.name ? fmt::format("`{}`", variable.name) : "a private variable";
}

const char* verb(bool writes, bool isAtomic) {
  if (isAtomic) return writes ? "atomic write" : "atomic or volatile read";
  return writes ? "write" : "read";
}

const char* verb(checked::Access access) {
  return verb(access.traits & checked::Writes, access.traits & checked::Atomic);
}

Finding describe(const Attempt& attempt) {
  const auto offset = static_cast<int64_t>(attempt.offset);
  if (!attempt.object)
    return {.what = {fmt::format("{} of {} bytes at {:#x}, which is in no object",
                                 verb(attempt.access), attempt.size, attempt.offset)}};

  const checked::Variable& variable = *attempt.object->variable;
  const uint64_t size = attempt.object->size;
  const auto element = static_cast<int64_t>(variable.elementSize);
  std::string place;
  if (!attempt.object->base)
    place = fmt::format("{} bytes at offset {} of {}, which is NULL", attempt.size, offset,
                        nameOf(variable));
  else if (attempt.size == variable.elementSize && offset % element == 0)
    place = fmt::format("element {} of {}, which has {}", offset / element, nameOf(variable),
                        size / element);
  else if (attempt.size < variable.elementSize && offset >= 0 && size % element == 0 &&
           offset % element + attempt.size <= variable.elementSize)
    place = fmt::format("{} bytes at offset {} in element {} of {}, which has {}", attempt.size,
                        offset % element, offset / element, nameOf(variable), size / element);
  else
    place = fmt::format("{} bytes at offset {} of {}, which has {} bytes", attempt.size, offset,
                        nameOf(variable), size);
  return {.what = {fmt::format("{} of {}", verb(attempt.access), place)},
          .object = variable.name,
          .offset = offset,
          .objectSize = size};
}

} // namespace

Episode Worker::episode(std::string message, const uint64_t* globalId, uint32_t site) const {
  return {std::move(message),
          {globalId, globalId + launch.record.workDim},
          site == returned ? std::vector<Frame>() : stackOf(launch.kernel.sites[site])};
}

template <class Describe>
void Worker::count(Fault fault, const Item& item, uint32_t site, Describe describe) {
  auto [tally, isNew] = tallies_.try_emplace({site, fault});
  if (!isNew) {
    ++tally->second.more;
    return;
  }
  Finding finding = describe();
  finding.kind = kinds[static_cast<size_t>(fault)];
  finding.kernel = launch.name;
  finding.site = finding.object;
  finding.what = episode(std::move(finding.what.message), item.globalId, site);
  tally->second.name = report(std::move(finding));
}

void Worker::reportAccess(Fault fault, const Attempt& attempt) {
  count(fault, attempt.item, attempt.access.site, [&] {
    Finding finding = describe(attempt);
    if (fault == Fault::ReadOnly) finding.what.message += " and is read-only";
    if (fault == Fault::WriteOnly) finding.what.message += " and is write-only";
    if (fault == Fault::Misaligned)
      finding.what.message +=
          fmt::format(", where a multiple of {} is needed", 1 << attempt.access.alignmentLog);
    return finding;
  });
}

void Worker::reportRace(const Attempt& attempt, Stamp other, Deed deed) {
  count(Fault::Race, attempt.item, attempt.access.site, [&] {
    const abi::Launch& record = launch.record;
    uint64_t group = other.item / launch.numbersPerGroup, id[3];
    uint64_t place = other.item % launch.numbersPerGroup;
    const bool isCopy = place == launch.groupSize;
    for (unsigned d = 0; d < 3; ++d) {
      id[d] = record.globalOffset[d] + group % record.groupCount[d] * record.localSize[d] +
              place % record.localSize[d];
      group /= record.groupCount[d];
      place /= record.localSize[d];
    }
    const bool isLocal = attempt.object->variable->space == Space::Local;
    const char* what = deed == Deed::Either ? "access" : verb(deed == Deed::Write, other.isAtomic);
    std::string why = "in another work-group";
    if (attempt.access.traits & checked::WithinGroup && other.isAtomic)
      why += ", which this atomic's memory scope does not reach";
    if (items.contains(other))
      why = isCopy ? "that has not been waited for"
                   : fmt::format("that no barrier with CLK_{}_MEM_FENCE has followed",
                                 isLocal ? "LOCAL" : "GLOBAL");
    Finding finding = describe(attempt);
    finding.related.push_back(
        episode(fmt::format("races with an earlier {} {}", isCopy ? "async copy" : what, why), id,
                other.site == Stamp::unknownSite ? returned : other.site));
    if (isCopy) finding.related.back().workItem.clear();
    return finding;
  });
}

void Worker::reportUninitialised(const Item& item, uint32_t site, uint8_t origin,
                                 checked::Sink sink) {
  count(Fault::Uninitialised, item, site, [&] {
    constexpr const char* sinks[] = {"a branch on", "an address made from", "output of"};
    Finding finding{
        .what = {fmt::format("{} an uninitialised value", sinks[static_cast<size_t>(sink)])}};
    const std::span variables(launch.kernel.variables, launch.kernel.variableCount);
    const auto source = std::ranges::find(variables, origin, &checked::Variable::origin);
    if (source != variables.end() && origin != checked::lastOrigin) {
      finding.object = source->name;
      finding.related.push_back(
          {fmt::format("it comes from {}, where nothing had been written", nameOf(*source)),
           {},
           stackOf(source->declared)});
    }
    return finding;
  });
}

void Worker::reportSubscript(const Attempt& attempt, int64_t index, uint64_t length) {
  count(Fault::OutOfBounds, attempt.item, attempt.access.site, [&] {
    Finding finding = describe(attempt);
    finding.what.message =
        fmt::format("{} of element {} of an array of {}, at offset {} of {}", verb(attempt.access),
                    index, length, attempt.offset, nameOf(*attempt.object->variable));
    return finding;
  });
}

void Worker::reportImage(const Attempt& attempt, std::array<double, 3> at,
                         std::array<int32_t, 3> size) {
  count(Fault::OutOfBounds, attempt.item, attempt.access.site, [&] {
    const checked::Variable& variable = *attempt.object->variable;
    const size_t shown = size[2] != 1 || at[2] != 0 ? 3 : 2;
    return Finding{
        .what = {fmt::format("{} of pixel ({}) of {}, which has {}", verb(attempt.access),
                             fmt::join(std::span(at).first(shown), ", "), nameOf(variable),
                             fmt::join(std::span(size).first(shown), " x "))},
        .object = variable.name,
        .objectSize = attempt.object->size};
  });
}

void Worker::reportLane(const Item& item, uint32_t site, uint64_t index, uint64_t length) {
  count(Fault::OutOfBounds, item, site, [&] {
    return Finding{.what = {fmt::format("use of element {} of a vector of {}", index, length)}};
  });
}

void Worker::reportPipeMisuse(const Item& item, uint32_t site, std::string message) {
  count(Fault::PipeMisuse, item, site, [&] { return Finding{.what = {std::move(message)}}; });
}

void Worker::reportDivision(const Item& item, uint32_t site) {
  count(Fault::DivisionByZero, item, site,
        [] { return Finding{.what = {"integer division by zero"}}; });
}

void Worker::reportUnawaitedCopy(const Item& item) {
  count(Fault::UnawaitedCopy, item, copySites[std::countr_zero(item.openEvents)], [] {
    return Finding{.what = {"an async copy whose event no wait_group_events is given"}};
  });
}

void Worker::reportAbsence(const Item& item, uint32_t site, uint32_t lanes) {
  count(Fault::SubGroupDivergence, item, site, [&] {
    const Item& absent = items_[&item - items_.data() - item.lane + std::countr_zero(lanes)];
    return Finding{.what = {"a sub-group function that not all of the sub-group reaches"},
                   .related = {episode("no call to it", absent.globalId, returned)}};
  });
}

void Worker::reportDivergence(Arrival a, Arrival b) {
  if (a.copies != b.copies) {
    if (a.copies == 0) std::swap(a, b);
    return count(Fault::CopyDivergence, *a.item, a.item->copySite, [&] {
      return Finding{
          .what = {"an async copy that not all work-items make alike"},
          .related = {b.copies == 0 ? episode("no copy", b.item->globalId, returned)
                                    : episode("another copy", b.item->globalId, b.item->copySite)}};
    });
  }
  if (a.site == returned) std::swap(a, b);
  count(Fault::BarrierDivergence, *a.item, a.site, [&] {
    if (a.site == b.site)
      return Finding{.what = {"a wait at a barrier whose flags differ between work-items"},
                     .related = {episode("a wait with other flags", b.item->globalId, b.site)}};
    return Finding{.what = {"a wait at a barrier that not all work-items reach"},
                   .related = {episode(b.site == returned ? "a return without it"
                                                          : "a wait at another barrier",
                                       b.item->globalId, b.site)}};
  });
}

} // namespace cruller::check

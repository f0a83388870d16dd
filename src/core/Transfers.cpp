#include "core/Transfers.h"

#include "support/Arithmetic.h"

namespace cruller::core {
namespace {

/// Moving this much takes about as long as waking another thread.
constexpr size_t smallSize = size_t{64} << 10;

} // namespace

bool overlap(const Window& a, const Window& b, const Size3& region) {
  auto inStore = [](const Window& window) {
    return window.layout.at({window.memory->offset(), 0, 0});
  };
  return a.memory->sharesStoreWith(*b.memory) && overlap(inStore(a), inStore(b), region);
}

void Transfer::use(const Window& window, bool writes) {
  if (!window.memory) return;
  ByteRange range = window.span(region_);
  Access writing = range.size == volume(region_) ? Access::Overwrite : Access::Write;
  Command::use(*window.memory, range, writes ? writing : Access::Read, &queue().device());
}

drivers::Place Transfer::place(const Window& window) const {
  Device& device = queue().device();
  uint64_t base =
      window.memory ? window.memory->address(&device) : reinterpret_cast<uint64_t>(window.host);
  return {.address = base + window.layout.offset,
          .onHost = !(window.memory || window.shared) || device.capabilities().sharesHostMemory,
          .rowPitch = window.layout.rowPitch,
          .slicePitch = window.layout.slicePitch};
}

std::string Transfer::describeSize() const { return fmt::format("{} bytes", volume(region_)); }

bool Transfer::isBrief() const { return queue().isAsynchronous() || volume(region_) <= smallSize; }

Copy::Copy(Queue& queue, cl_command_type type, const Window& to, const Window& from,
           const Size3& region)
    : Transfer(queue, type, region), to_(to), from_(from) {
  use(from, false);
  use(to, true);
}

void Copy::run() { queue().stream().copy(place(to_), place(from_), region_); }

Fill::Fill(Queue& queue, cl_command_type type, const Window& to, std::span<const std::byte> pattern,
           const Size3& region)
    : Transfer(queue, type, region), to_(to), patternSize_(pattern.size()) {
  std::ranges::copy(pattern, pattern_);
  use(to, true);
}

void Fill::run() { queue().stream().fill(place(to_), {pattern_, patternSize_}, region_); }

bool Migration::isBrief() const { return context().sharesHostMemory(); }

void Migration::mirror(void* pointer, size_t size, bool toHost) {
  const SharedMemory& memory = context().sharedMemory();
  if (memory.isMirrored()) mirrored_ = memory.find(pointer);
  bytes_ = {static_cast<std::byte*>(pointer), size};
  toHost_ = toHost;
}

void Migration::run() {
  if (!mirrored_) return;
  drivers::Storage& storage = *mirrored_->storage;
  const size_t offset = reinterpret_cast<uint64_t>(bytes_.data()) - storage.address();
  toHost_ ? storage.read(offset, bytes_) : storage.write(offset, bytes_);
}

} // namespace cruller::core

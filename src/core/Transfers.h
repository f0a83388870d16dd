// The commands that move memory. Buffers and images, rows and rectangles all come down to these.
#pragma once

#include "core/Command.h"
#include "core/Region.h"

namespace cruller::core {

/// One end of a transfer: a place in a memory object, or in the application's memory.
struct Window {
  Window(Memory& memory, Layout layout) : memory(&memory), layout(layout) {}
  Window(const void* host, Layout layout) : host(host), layout(layout) {}

  /// From the region's first byte to its last.
  ByteRange span(const Size3& region) const {
    return {layout.offset, layout.end(region) - layout.offset};
  }

  Memory* memory = nullptr;
  const void* host = nullptr;
  /// Where `host` points into shared virtual memory, which the device reaches itself.
  SharedMemory::Allocation shared;
  Layout layout;
};

/// Whether the two ends of a copy share a byte of one data store.
bool overlap(const Window& a, const Window& b, const Size3& region);

class Transfer : public Command {
public:
  std::string describeSize() const override;

protected:
  Transfer(Queue& queue, cl_command_type type, const Size3& region)
      : Command(queue, type, Venue::Stream), region_(region) {}

  void use(const Window& window, bool writes);
  drivers::Place place(const Window& window) const;
  bool isBrief() const final;

  const Size3 region_;
};

class Copy final : public Transfer {
public:
  Copy(Queue& queue, cl_command_type type, const Window& to, const Window& from,
       const Size3& region);

private:
  void run() override;
  void dropResources() override { to_.shared = from_.shared = nullptr; }

  Window to_;
  Window from_;
};

class Fill final : public Transfer {
public:
  static constexpr size_t longestPattern = 128;

  Fill(Queue& queue, cl_command_type type, const Window& to, std::span<const std::byte> pattern,
       const Size3& region);

private:
  void run() override;
  void dropResources() override { to_.shared = nullptr; }

  Window to_;
  const size_t patternSize_;
  std::byte pattern_[longestPattern];
};

/// Does no more than make memory current somewhere, which is all there is to a map, an unmap and a
/// migration.
class Migration final : public Command {
public:
  Migration(Queue& queue, cl_command_type type) : Command(queue, type, Venue::Host) {}

  using Command::use;
  /// Where these bytes lie in mirrored shared memory, copies them to the host's mirror or back.
  void mirror(void* pointer, size_t size, bool toHost);

private:
  bool isBrief() const override;
  void run() override;
  void dropResources() override { mirrored_ = nullptr; }

  SharedMemory::Allocation mirrored_;
  std::span<std::byte> bytes_;
  bool toHost_ = false;
};

} // namespace cruller::core

#include "core/PrintfOutput.h"

#include "hostlib/Printf.h"
#include "support/Arithmetic.h"
#include "support/Log.h"

#include <unistd.h>

#include <cstdio>

namespace cruller::core {
namespace {

/// Past the application's stream, which takes no bytes once it has taken wide characters, and the
/// other way round.
void print(std::string_view text) {
  flockfile(stdout);
  std::fflush(stdout);
  while (!text.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fileno(stdout), text.data(), text.size()));
    if (count <= 0) break;
    text.remove_prefix(count);
  }
  funlockfile(stdout);
}

} // namespace

PrintfOutput::PrintfOutput(const Device& device) {
  const size_t capacity = device.capabilities().printfBufferSize;
  const abi::PrintfBuffer header{.capacity = static_cast<uint32_t>(capacity), .used = 0};
  storage_ = device.driver().allocate(sizeof header + capacity);
  storage_->write(0, std::as_bytes(std::span(&header, 1)));
}

void PrintfOutput::flush(const binary::ProgramInfo& program, std::string_view kernel) const {
  std::vector<abi::PrintfBuffer> copy(1);
  storage_->read(0, std::as_writable_bytes(std::span(copy)));
  const abi::PrintfBuffer header = copy[0];
  copy.resize(1 + divideUp(std::min(header.used, header.capacity), sizeof header));
  storage_->read(0, std::as_writable_bytes(std::span(copy)));

  print(hostlib::formatPrintf(copy[0], program.printfFormats));
  if (header.used > header.capacity)
    log::announce(
        log::Level::Warning, log::Category::Queue,
        fmt::format("the kernel {} printed more than the {} bytes that fit; the rest is lost",
                    kernel, header.capacity));
}

} // namespace cruller::core

#include "core/CommandCheck.h"

#include "check/Calls.h"
#include "check/Host.h"

namespace cruller::core {
namespace {

check::Touch touchOf(const Command::Use& use) {
  return {use.memory.get(), {use.range.offset, use.range.end()}, use.access != Access::Read};
}

} // namespace

void checkSubmission(const Command& command, std::span<Event* const> waitList) {
  const Queue& queue = command.queue();
  check::Submission submission{.event = static_cast<const Event*>(&command),
                               .queue = &queue,
                               .name = std::string(command.name()),
                               .isKernel = command.launchesKernel(),
                               .followsAll = queue.isInOrder() || command.waitsForAll(),
                               .precedesAll =
                                   queue.isInOrder() || command.type() == CL_COMMAND_BARRIER,
                               .waitList = {waitList.begin(), waitList.end()}};
  for (const Command::Use& use : command.uses()) {
    submission.memories.push_back(use.memory.get());
    // Shared virtual memory has no handle.
    if (use.memory->referenceCount() == 0 && !use.memory->liesInSharedMemory())
      check::usedAfterRelease(command.name());
  }
  check::submitted(submission);
}

void checkAccesses(const Command& command) {
  const cl_command_type type = command.type();
  // A launch has its CheckedArguments, which know the bytes that were really touched.
  if (command.launchesKernel() || type == CL_COMMAND_MIGRATE_MEM_OBJECTS) return;
  for (const Command::Use& use : command.uses()) {
    // A native kernel's buffers only may be written.
    if (type != CL_COMMAND_NATIVE_KERNEL)
      check::touched(static_cast<const Event*>(&command), touchOf(use));
    const check::Touch source = touchOf(command.uses().front());
    if (use.access != Access::Read)
      check::written(touchOf(use), type == CL_COMMAND_COPY_BUFFER ? &source : nullptr);
  }
}

} // namespace cruller::core

// What the checker is told of each command, if check::enabled().
#pragma once

#include "core/Command.h"

namespace cruller::core {

/// As it enters its queue: its place in the order of commands.
void checkSubmission(const Command& command, std::span<Event* const> waitList);

/// Once it has run: the bytes that it has read and written.
void checkAccesses(const Command& command);

} // namespace cruller::core

// The checks of API calls: those that fail, and references that are never given up.
#pragma once

#include "check/Findings.h"

#include <CL/cl.h>

namespace cruller::check {

void callFailed(const char* function, cl_int code, const std::string& message);

/// A command uses a memory object that lives on, but to which the application has no reference.
void usedAfterRelease(std::string_view command);

/// What is left when the process ends is noted. `typeName` is a literal, such as "cl_mem".
void countReference(std::string_view typeName, int change);

} // namespace cruller::check

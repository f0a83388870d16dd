// Keeps the places of destroyed memory objects from reuse. Otherwise the handle of a released
// buffer would soon be that of a new one, and its use would pass for right.
#pragma once

namespace cruller::check {

/// Takes what came from operator new, and frees it some thousands of calls later.
void quarantine(void* storage);

} // namespace cruller::check

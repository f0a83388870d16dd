// Upper bounds for the sizes of the application's own objects, from what the process has mapped.
#pragma once

#include <cstdint>

namespace cruller {

/// Whether there can be an object at this address at all.
bool isMapped(const void* pointer);

/// Of the object that this pointer points into. Takes two system calls, unless that is huge.
uint64_t mostBytesAround(const void* pointer);

/// Of any object.
uint64_t mostBytesOfAnyObject();

} // namespace cruller

// The checks that buffers and images share.
#pragma once

#include "api/Enqueue.h"
#include "core/Image.h"
#include "core/Transfers.h"

namespace cruller::api {

/// `context` is left out where the call has none to compare with.
template <class... Owner>
core::Buffer& getBuffer(cl_mem handle, const Owner&... context) {
  core::Memory& memory = get(handle, context...);
  require(memory.isBuffer(), CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
  return static_cast<core::Buffer&>(memory);
}

template <class... Owner>
core::Image& getImage(cl_mem handle, const Owner&... context) {
  core::Memory& memory = get(handle, context...);
  require(!memory.isBuffer() && !memory.isPipe(), CL_INVALID_MEM_OBJECT,
          "the memory object is not an image");
  return static_cast<core::Image&>(memory);
}

void checkMemoryFlags(cl_mem_flags flags);
void checkMapFlags(cl_map_flags flags);
void checkMigrationFlags(cl_mem_migration_flags flags);

/// The pattern for filling `size` bytes from an offset or an address on.
std::span<const std::byte> fillPattern(const void* pattern, size_t patternSize, size_t start,
                                       size_t size);

/// For an object with a data store of its own.
core::MemoryRequest readRequest(const cl_mem_properties* properties, cl_mem_flags flags,
                                void* hostPointer);

/// The flags of a view of `parent`: those given, which may only narrow its own, and those
/// inherited.
cl_mem_flags viewFlags(const core::Memory& parent, cl_mem_flags flags);

/// Throws `invalid` unless some device of the context can hold an object of this size.
void requireAllocatable(const core::Context& context, size_t size, cl_int invalid);

void requireHostReadable(const core::Memory& memory);
void requireHostWritable(const core::Memory& memory);

/// Throws CL_INVALID_VALUE unless the bytes lie within the object.
core::ByteRange rangeOf(const core::Memory& memory, size_t offset, size_t size);

/// An origin or a region.
core::Size3 triple(const size_t* values, const char* name);

/// The application's memory at `ptr`.
core::Window hostWindow(const void* pointer, const core::Layout& layout);

/// A copy between two memory objects. Throws CL_MEM_COPY_OVERLAP.
Ref<core::Copy> copyWithin(core::Queue& queue, cl_command_type type, const core::Window& to,
                           const core::Window& from, const core::Size3& region);

/// Enqueues the mapping of a region, and returns its pointer.
void* map(core::Queue& queue, cl_command_type type, const core::Window& window,
          const core::Size3& region, cl_map_flags flags, WaitList waitList, cl_event* event,
          bool blocking);

} // namespace cruller::api

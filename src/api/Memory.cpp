#include "api/Memory.h"

#include "api/Info.h"
#include "api/Properties.h"
#include "support/Arithmetic.h"

#include <bit>

using namespace cruller;
using core::Access;
using core::Memory;

namespace {

constexpr cl_mem_flags kernelAccess = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags hostAccess =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

} // namespace

void api::checkMemoryFlags(cl_mem_flags flags) {
  const cl_mem_flags unknown = flags & ~(kernelAccess | hostAccess | placement);
  require(unknown == 0, CL_INVALID_VALUE, "flags has the unknown bits {:#x}", unknown);
  require(std::popcount(flags & kernelAccess) <= 1 && std::popcount(flags & hostAccess) <= 1,
          CL_INVALID_VALUE, "flags {:#x} has kinds of access that exclude each other", flags);
  require(!(flags & CL_MEM_USE_HOST_PTR) || (flags & placement) == CL_MEM_USE_HOST_PTR,
          CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

void api::checkMapFlags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE)),
          CL_INVALID_VALUE, "map_flags {:#x} is not a valid combination", flags);
}

void api::checkMigrationFlags(cl_mem_migration_flags flags) {
  require(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
          CL_INVALID_VALUE, "flags {:#x} has unknown bits", flags);
}

std::span<const std::byte> api::fillPattern(const void* pattern, size_t patternSize, size_t start,
                                            size_t size) {
  require(pattern, CL_INVALID_VALUE, "pattern is NULL");
  require(std::has_single_bit(patternSize) && patternSize <= core::Fill::longestPattern,
          CL_INVALID_VALUE, "pattern_size {} is not a power of two up to 128", patternSize);
  require(start % patternSize == 0 && size % patternSize == 0, CL_INVALID_VALUE,
          "the start {:#x} and the size {} are not both multiples of pattern_size", start, size);
  return {static_cast<const std::byte*>(pattern), patternSize};
}

core::MemoryRequest api::readRequest(const cl_mem_properties* properties, cl_mem_flags flags,
                                     void* hostPointer) {
  auto list = readProperties(properties, CL_INVALID_PROPERTY, [](auto, auto) { return false; });
  checkMemoryFlags(flags);
  const bool needed = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  require(needed == (hostPointer != nullptr), CL_INVALID_HOST_PTR,
          "host_ptr is {}NULL, but flags has {}", needed ? "" : "not ",
          needed ? "CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR"
                 : "neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR");
  return {flags == 0 ? CL_MEM_READ_WRITE : flags, std::move(list), hostPointer};
}

cl_mem_flags api::viewFlags(const Memory& parent, cl_mem_flags flags) {
  checkMemoryFlags(flags);
  require(!(flags & placement), CL_INVALID_VALUE,
          "flags has a CL_MEM_*_HOST_PTR bit, but the memory is the parent object's");
  auto inherit = [&](cl_mem_flags group, bool allowed) {
    const cl_mem_flags own = flags & group, parents = parent.flags() & group;
    require(own == 0 || parents == 0 || own == parents || allowed, CL_INVALID_VALUE,
            "flags {:#x} allows what the parent object's flags {:#x} do not", flags,
            parent.flags());
    return own != 0 ? own : parents;
  };
  return inherit(kernelAccess, parent.flags() & CL_MEM_READ_WRITE) |
         inherit(hostAccess, flags & CL_MEM_HOST_NO_ACCESS) | (parent.flags() & placement);
}

void api::requireAllocatable(const core::Context& context, size_t size, cl_int invalid) {
  cl_ulong limit = 0;
  for (const auto& device : context.devices())
    limit = std::max(limit, device->capabilities().maxAllocationSize);
  require(size <= limit, invalid, "{} bytes are more than CL_DEVICE_MAX_MEM_ALLOC_SIZE, {}", size,
          limit);
}

void api::requireHostReadable(const Memory& memory) {
  require(!(memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_OPERATION,
          "the memory object's CL_MEM_HOST_* flag forbids the host to read it");
}

void api::requireHostWritable(const Memory& memory) {
  require(!(memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)), CL_INVALID_OPERATION,
          "the memory object's CL_MEM_HOST_* flag forbids the host to write it");
}

core::ByteRange api::rangeOf(const Memory& memory, size_t offset, size_t size) {
  require(saturatingAdd(offset, size) <= memory.size(), CL_INVALID_VALUE,
          "{} bytes at offset {} do not fit in the buffer, which has {}", size, offset,
          memory.size());
  return {offset, size};
}

core::Size3 api::triple(const size_t* values, const char* name) {
  require(values, CL_INVALID_VALUE, "{} is NULL", name);
  return {values[0], values[1], values[2]};
}

core::Window api::hostWindow(const void* pointer, const core::Layout& layout) {
  require(pointer, CL_INVALID_VALUE, "ptr is NULL");
  return {pointer, layout};
}

Ref<core::Copy> api::copyWithin(core::Queue& queue, cl_command_type type, const core::Window& to,
                                const core::Window& from, const core::Size3& region) {
  require(!overlap(to, from, region), CL_MEM_COPY_OVERLAP, "source and destination overlap");
  return makeRef<core::Copy>(queue, type, to, from, region);
}

void* api::map(core::Queue& queue, cl_command_type type, const core::Window& window,
               const core::Size3& region, cl_map_flags flags, WaitList waitList, cl_event* event,
               bool blocking) {
  Memory& memory = *window.memory;
  const bool invalidates = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  checkMapFlags(flags);
  if (flags & CL_MAP_READ) requireHostReadable(memory);
  if (flags & ~CL_MAP_READ) requireHostWritable(memory);

  const core::ByteRange range = window.span(region);
  auto command = makeRef<core::Migration>(queue, type);
  const bool overwrites = invalidates && range.size == volume(region);
  command->use(memory, range, overwrites ? Access::Overwrite : Access::Read, nullptr);
  void* pointer = memory.hostAddress() + range.offset;
  if (!overwrites) command->mirror(pointer, range.size, true);
  submit(std::move(command), waitList, event, blocking);
  memory.addMapping({pointer, range, flags != CL_MAP_READ});
  return pointer;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queueHandle, cl_mem memoryHandle, void* pointer,
                               cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    core::Queue& queue = api::get(queueHandle);
    Memory& memory = api::get(memoryHandle, queue.context());
    auto command = makeRef<core::Migration>(queue, CL_COMMAND_UNMAP_MEM_OBJECT);
    const auto mapping = memory.removeMapping(pointer);
    require(mapping.has_value(), CL_INVALID_VALUE, "mapped_ptr {} is not a mapping of this object",
            pointer);
    try {
      if (mapping->writes) {
        command->use(memory, mapping->range, Access::Write, nullptr);
        command->mirror(pointer, mapping->range.size, false);
      }
      api::submit(std::move(command), {waitCount, waitList}, event);
    } catch (...) {
      memory.addMapping(*mapping);
      throw;
    }
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queueHandle, cl_uint count,
                                  const cl_mem* objects, cl_mem_migration_flags flags,
                                  cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    core::Queue& queue = api::get(queueHandle);
    require(count != 0, CL_INVALID_VALUE, "num_mem_objects is 0");
    api::checkMigrationFlags(flags);
    auto command = makeRef<core::Migration>(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS);
    for (cl_mem handle : api::list(count, objects, "mem_objects")) {
      Memory& memory = api::get(handle, queue.context());
      command->use(memory, {0, memory.size()},
                   flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Access::Overwrite
                                                                   : Access::Read,
                   flags & CL_MIGRATE_MEM_OBJECT_HOST ? nullptr : &queue.device());
    }
    api::submit(std::move(command), {waitCount, waitList}, event);
  });
}

cl_int clRetainMemObject(cl_mem memory) { return api::retain(memory); }

cl_int clReleaseMemObject(cl_mem memory) { return api::release(memory); }

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK* notify)(cl_mem, void*),
                                        void* userData) {
  return api::addDestructorCallback(memory, notify, userData);
}

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t capacity, void* value,
                          size_t* size) {
  return api::call([&] {
    const Memory& memory = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_MEM_TYPE: return out.write<cl_mem_object_type>(memory.type());
    case CL_MEM_FLAGS: return out.write<cl_mem_flags>(memory.flags());
    case CL_MEM_SIZE: return out.write<size_t>(memory.size());
    case CL_MEM_HOST_PTR: return out.write<void*>(memory.hostPointer());
    case CL_MEM_MAP_COUNT: return out.write<cl_uint>(memory.mapCount());
    case CL_MEM_REFERENCE_COUNT: return out.write<cl_uint>(memory.referenceCount());
    case CL_MEM_CONTEXT: return out.write<cl_context>(memory.context().handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return out.write<cl_mem>(memory.parent() ? memory.parent()->handle() : nullptr);
    case CL_MEM_OFFSET: return out.write<size_t>(memory.isBuffer() ? memory.offset() : 0);
    case CL_MEM_USES_SVM_POINTER: return out.write<cl_bool>(memory.liesInSharedMemory());
    case CL_MEM_PROPERTIES: return out.writeList<cl_mem_properties>(memory.properties());
    default: out.unknown(name);
    }
  });
}

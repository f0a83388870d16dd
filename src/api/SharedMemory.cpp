// Shared virtual memory.
#include "api/Memory.h"
#include "core/FreeShared.h"
#include "core/Kernel.h"

#include <bit>

using namespace cruller;
using core::Migration;
using core::Queue;
using core::SharedMemory;
using core::Size3;
using core::Window;

namespace {

SharedMemory& sharedMemoryOf(const core::Context& context) {
  require(context.sharedMemory().capabilities() != 0, CL_INVALID_OPERATION,
          "no device of the context has shared virtual memory");
  return context.sharedMemory();
}

Queue& getSharingQueue(cl_command_queue handle) {
  Queue& queue = api::get(handle);
  require(queue.device().capabilities().svm != 0, CL_INVALID_OPERATION,
          "the queue's device has no shared virtual memory");
  return queue;
}

/// The allocation that holds these bytes, or null if they are the system's.
SharedMemory::Allocation allocationOf(const Queue& queue, const void* pointer, size_t size,
                                      const char* name) {
  require(pointer, CL_INVALID_VALUE, "{} is NULL", name);
  SharedMemory::Allocation allocation = queue.context().sharedMemory().find(pointer);
  if (allocation)
    require(size <= allocation->sizeFrom(pointer), CL_INVALID_VALUE,
            "{} bytes at {} do not fit in its allocation, which ends after {}", size, name,
            allocation->sizeFrom(pointer));
  return allocation;
}

/// The same, for bytes that the device itself must reach.
SharedMemory::Allocation reachable(const Queue& queue, const void* pointer, size_t size,
                                   const char* name) {
  SharedMemory::Allocation allocation = allocationOf(queue, pointer, size, name);
  require(allocation || queue.device().capabilities().svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
          CL_INVALID_VALUE, "{} does not point into memory from clSVMAlloc", name);
  return allocation;
}

Window windowOn(SharedMemory::Allocation allocation, const void* pointer, size_t size) {
  Window window(pointer, {0, size, size});
  window.shared = std::move(allocation);
  return window;
}

void checkAllocationFlags(cl_svm_mem_flags flags, cl_device_svm_capabilities capabilities) {
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  const bool isFine = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER, hasAtomics = flags & CL_MEM_SVM_ATOMICS;
  require(!(flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) &&
              std::popcount(flags & access) <= 1,
          CL_INVALID_VALUE, "flags {:#x} is not a valid combination", flags);
  require(isFine || !hasAtomics, CL_INVALID_VALUE,
          "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  require(!isFine || capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_INVALID_VALUE,
          "a device of the context has no fine-grained buffers");
  require(!hasAtomics || capabilities & CL_DEVICE_SVM_ATOMICS, CL_INVALID_VALUE,
          "a device of the context has no atomics on shared memory");
}

} // namespace

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return api::produce(nullptr, [&] {
    core::Context& context = api::get(handle);
    SharedMemory& memory = sharedMemoryOf(context);
    checkAllocationFlags(flags, memory.capabilities());
    require(size != 0, CL_INVALID_BUFFER_SIZE, "size is 0");
    api::requireAllocatable(context, size, CL_INVALID_BUFFER_SIZE);
    require(std::popcount(alignment) <= 1, CL_INVALID_VALUE, "alignment {} is not a power of two",
            alignment);
    return memory.allocate(size, std::max(alignment, 1U), flags & CL_MEM_SVM_ATOMICS);
  });
}

void clSVMFree(cl_context context, void* pointer) {
  api::call([&] {
    SharedMemory& memory = api::get(context).sharedMemory();
    require(!pointer || memory.free(pointer), CL_INVALID_VALUE,
            "svm_pointer {} is not from clSVMAlloc in this context, or has been freed", pointer);
  });
}

cl_int clEnqueueSVMFree(cl_command_queue queueHandle, cl_uint count, void** pointerList,
                        core::FreeShared::Callback callback, void* userData, cl_uint waitCount,
                        const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    const auto pointers = api::list(count, pointerList, "svm_pointers");
    api::submit(makeRef<core::FreeShared>(queue, pointers, callback, userData),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queueHandle, cl_bool blocking, void* target,
                          const void* source, size_t size, cl_uint waitCount,
                          const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    const Window to = windowOn(allocationOf(queue, target, size, "dst_ptr"), target, size);
    const Window from = windowOn(allocationOf(queue, source, size, "src_ptr"), source, size);
    const auto [low, high] = std::ranges::minmax(
        {reinterpret_cast<uintptr_t>(target), reinterpret_cast<uintptr_t>(source)});
    require(high - low >= size, CL_MEM_COPY_OVERLAP, "source and destination overlap");
    api::submit(makeRef<core::Copy>(queue, CL_COMMAND_SVM_MEMCPY, to, from, Size3{size, 1, 1}),
                {waitCount, waitList}, event, blocking);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queueHandle, void* pointer, const void* pattern,
                           size_t patternSize, size_t size, cl_uint waitCount,
                           const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    const Window to = windowOn(reachable(queue, pointer, size, "svm_ptr"), pointer, size);
    const auto bytes =
        api::fillPattern(pattern, patternSize, reinterpret_cast<uintptr_t>(pointer), size);
    api::submit(makeRef<core::Fill>(queue, CL_COMMAND_SVM_MEMFILL, to, bytes, Size3{size, 1, 1}),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queueHandle, cl_bool blocking, cl_map_flags flags,
                       void* pointer, size_t size, cl_uint waitCount, const cl_event* waitList,
                       cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    const SharedMemory::Allocation allocation = reachable(queue, pointer, size, "svm_ptr");
    require(size != 0, CL_INVALID_VALUE, "size is 0");
    api::checkMapFlags(flags);
    auto command = makeRef<Migration>(queue, CL_COMMAND_SVM_MAP);
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION) command->mirror(pointer, size, true);
    api::submit(std::move(command), {waitCount, waitList}, event, blocking);
    if (allocation)
      queue.context().sharedMemory().addMapping(pointer, flags == CL_MAP_READ ? 0 : size);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queueHandle, void* pointer, cl_uint waitCount,
                         const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    reachable(queue, pointer, 0, "svm_ptr");
    SharedMemory& memory = queue.context().sharedMemory();
    auto command = makeRef<Migration>(queue, CL_COMMAND_SVM_UNMAP);
    const std::optional<size_t> written = memory.removeMapping(pointer);
    try {
      command->mirror(pointer, written.value_or(0), false);
      api::submit(std::move(command), {waitCount, waitList}, event);
    } catch (...) {
      if (written) memory.addMapping(pointer, *written);
      throw;
    }
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queueHandle, cl_uint count, const void** pointerList,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint waitCount,
                              const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = getSharingQueue(queueHandle);
    require(count != 0, CL_INVALID_VALUE, "num_svm_pointers is 0");
    api::checkMigrationFlags(flags);
    for (const void* pointer : api::list(count, pointerList, "svm_pointers"))
      reachable(queue, pointer, sizes ? *sizes++ : 0, "one of svm_pointers");
    // Shared memory stays where it was allocated.
    auto command = makeRef<Migration>(queue, CL_COMMAND_SVM_MIGRATE_MEM);
    api::submit(std::move(command), {waitCount, waitList}, event);
  });
}

// A kernel reaches all of its context's shared memory, so the lists of what it uses are not kept.
cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                           const void* value) {
  return api::call([&] {
    const core::Context& context = api::get(handle).context();
    require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS ||
                name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
            CL_INVALID_VALUE, "param_name {:#x} is not known", name);
    SharedMemory& memory = sharedMemoryOf(context);
    require(value || size == 0, CL_INVALID_VALUE, "param_value is NULL");
    const bool isList = name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
    require(isList ? size % sizeof(void*) == 0 : size == sizeof(cl_bool), CL_INVALID_VALUE,
            "param_value_size {} is not that of {}", size, isList ? "some pointers" : "a cl_bool");
    auto sharesSystem = [](const Ref<core::Device>& device) {
      return device->capabilities().svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
    };
    require(isList || !*static_cast<const cl_bool*>(value) ||
                std::ranges::any_of(context.devices(), sharesSystem),
            CL_INVALID_OPERATION, "no device of the context can use the system's memory");
    memory.markInUse();
  });
}

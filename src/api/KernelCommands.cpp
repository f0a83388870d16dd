#include "api/Memory.h"
#include "core/KernelLaunch.h"
#include "core/NativeCall.h"
#include "support/Arithmetic.h"

using namespace cruller;
using core::Kernel;
using core::Queue;
using core::Size3;

namespace {

drivers::Range readRange(cl_uint workDim, const size_t* offsets, const size_t* sizes,
                         const size_t* localSizes) {
  require(workDim >= 1 && workDim <= 3, CL_INVALID_WORK_DIMENSION, "work_dim {} is not 1, 2 or 3",
          workDim);
  drivers::Range range{workDim};
  if (localSizes) range.localSize = Size3{1, 1, 1};
  for (cl_uint d = 0; d < workDim; ++d) {
    range.globalSize[d] = sizes ? sizes[d] : 0;
    if (offsets) range.globalOffset[d] = offsets[d];
    if (localSizes) (*range.localSize)[d] = localSizes[d];
    require(range.globalOffset[d] <= SIZE_MAX - range.globalSize[d], CL_INVALID_GLOBAL_OFFSET,
            "global_work_offset[{0}] + global_work_size[{0}] does not fit in a size_t", d);
  }
  require(volume(range.globalSize) != UINT64_MAX, CL_INVALID_GLOBAL_WORK_SIZE,
          "the number of work-items does not fit in a size_t");
  return range;
}

void checkGroups(const drivers::Range& range, const Kernel::Code& code,
                 const drivers::Capabilities& device) {
  const binary::KernelInfo& info = *code.info;
  const size_t limit = code.function->maxWorkGroupSize();
  require(limit != 0, CL_OUT_OF_RESOURCES,
          "the kernel {} needs {} bytes of private memory a work-item, more than the device has",
          info.name, info.privateMemorySize);
  if (!range.localSize || volume(range.globalSize) == 0) return;

  const Size3& local = *range.localSize;
  if (const auto& required = info.requiredLocalSize)
    require(
        local == *required && std::all_of(local.begin() + range.workDim, local.end(),
                                          [](size_t side) { return side == 1; }),
        CL_INVALID_WORK_GROUP_SIZE,
        "work_dim and local_work_size do not give the kernel's reqd_work_group_size({}, {}, {})",
        (*required)[0], (*required)[1], (*required)[2]);
  require(volume(local) != 0, CL_INVALID_WORK_GROUP_SIZE, "local_work_size has a size of 0");
  for (int d = 0; d < 3; ++d)
    require(local[d] <= device.maxWorkItemSizes[d], CL_INVALID_WORK_ITEM_SIZE,
            "local_work_size[{}] is {}, and the device allows {}", d, local[d],
            device.maxWorkItemSizes[d]);
  require(volume(local) <= limit, CL_INVALID_WORK_GROUP_SIZE,
          "a work-group has {} work-items, and the kernel {} allows {}", volume(local), info.name,
          limit);
  if (device.hasNonUniformGroups && !info.uniformGroups) return;
  for (cl_uint d = 0; d < range.workDim; ++d)
    require(range.globalSize[d] % local[d] == 0, CL_INVALID_WORK_GROUP_SIZE,
            "local_work_size[{0}], {1}, does not divide global_work_size[{0}], {2}", d, local[d],
            range.globalSize[d]);
}

/// Gives a range without a local size the one that its kernel requires, if any.
void settleLocalSize(drivers::Range& range, const Kernel::Code& code) {
  if (!range.localSize) range.localSize = code.info->requiredLocalSize;
  if (code.requiredSubGroups == 0) [[likely]]
    return;
  const size_t lanes = code.info->subGroupSize;
  if (!range.localSize) range.localSize = Size3{code.requiredSubGroups * lanes, 1, 1};
  require(divideUp(volume(*range.localSize), lanes) == code.requiredSubGroups,
          CL_INVALID_WORK_GROUP_SIZE,
          "local_work_size does not give the {} sub-groups of {} that the kernel requires",
          code.requiredSubGroups, lanes);
}

Ref<core::Command> launch(cl_command_type type, cl_command_queue queueHandle,
                          cl_kernel kernelHandle, cl_uint workDim, const size_t* offsets,
                          const size_t* sizes, const size_t* localSizes) {
  Queue& queue = api::get(queueHandle);
  Kernel& kernel = api::get(kernelHandle, queue.context());
  const Kernel::Code& code = kernel.code(queue.device());
  drivers::Range range = readRange(workDim, offsets, sizes, localSizes);
  settleLocalSize(range, code);
  checkGroups(range, code, queue.device().capabilities());
  return makeRef<core::KernelLaunch>(queue, type, kernel, code, range);
}

} // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint workDim,
                              const size_t* offsets, const size_t* sizes, const size_t* localSizes,
                              cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    api::submit(
        launch(CL_COMMAND_NDRANGE_KERNEL, queue, kernel, workDim, offsets, sizes, localSizes),
        {waitCount, waitList}, event);
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queueHandle, cl_kernel kernelHandle,
                                            cl_uint workDim, const size_t* offsets,
                                            const size_t* sizes, size_t* suggested) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    Kernel& kernel = api::get(kernelHandle, queue.context());
    const Kernel::Code& code = kernel.code(queue.device());
    drivers::Range range = readRange(workDim, offsets, sizes, nullptr);
    require(volume(range.globalSize) != 0, CL_INVALID_GLOBAL_WORK_SIZE,
            "global_work_size is NULL, or has a size of 0");
    require(suggested, CL_INVALID_VALUE, "suggested_local_work_size is NULL");
    settleLocalSize(range, code);
    checkGroups(range, code, queue.device().capabilities());
    // It is never enqueued, but fails as a launch would for its arguments.
    makeRef<core::KernelLaunch>(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, code, range);
    const Size3 local = range.localSize
                            ? *range.localSize
                            : code.function->suggestLocalSize(range, queue.device().capabilities());
    std::copy_n(local.begin(), workDim, suggested);
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                     const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    const size_t one = 1;
    api::submit(launch(CL_COMMAND_TASK, queue, kernel, 1, nullptr, &one, &one),
                {waitCount, waitList}, event);
  });
}

cl_int clEnqueueNativeKernel(cl_command_queue queueHandle, core::NativeCall::Function function,
                             void* arguments, size_t size, cl_uint bufferCount,
                             const cl_mem* bufferList, const void** placeList, cl_uint waitCount,
                             const cl_event* waitList, cl_event* event) {
  return api::call([&] {
    Queue& queue = api::get(queueHandle);
    require(function, CL_INVALID_VALUE, "user_func is NULL");
    const auto block = api::list(size, static_cast<const std::byte*>(arguments), "args");
    const auto buffers = api::list(bufferCount, bufferList, "mem_list");
    const auto places = api::list(bufferCount, placeList, "args_mem_loc");
    require(queue.device().capabilities().runsNativeKernels, CL_INVALID_OPERATION,
            "the queue's device runs no native kernels");

    auto command = makeRef<core::NativeCall>(queue, function, block);
    for (size_t i = 0; i < buffers.size(); ++i) {
      require(arguments, CL_INVALID_VALUE, "args is NULL, but there are memory objects");
      core::Buffer& buffer = api::getBuffer(buffers[i], queue.context());
      const size_t offset =
          reinterpret_cast<uintptr_t>(places[i]) - reinterpret_cast<uintptr_t>(arguments);
      require(saturatingAdd(offset, sizeof(void*)) <= size, CL_INVALID_VALUE,
              "args_mem_loc[{}] does not point into args", i);
      command->bind(buffer, offset);
    }
    api::submit(std::move(command), {waitCount, waitList}, event);
  });
}

#include "core/Kernel.h"

#include "api/Call.h"
#include "api/Info.h"
#include "support/Arithmetic.h"

using namespace cruller;
using core::Kernel;

namespace {

/// `handle` may be NULL where there is only one to mean.
const core::Device& deviceFor(const Kernel& kernel, cl_device_id handle) {
  const auto devices = kernel.program().devices();
  require(handle || devices.size() == 1, CL_INVALID_DEVICE,
          "device is NULL, and the kernel has several");
  const core::Device& device = handle ? api::get(handle) : *devices.front();
  require(kernel.program().executable(device), CL_INVALID_DEVICE,
          "the kernel's program was not built for this device");
  return device;
}

/// The input of clGetKernelSubGroupInfo, which is from one to `most` sizes.
std::span<const size_t> sizesAt(const void* input, size_t bytes, size_t most) {
  require(input != nullptr, CL_INVALID_VALUE, "input_value is NULL");
  require(bytes != 0 && bytes % sizeof(size_t) == 0 && bytes <= most * sizeof(size_t),
          CL_INVALID_VALUE, "input_value_size is {}, and the query takes {} size_t", bytes,
          most == 1 ? "one" : "from one to three");
  return {static_cast<const size_t*>(input), bytes / sizeof(size_t)};
}

/// All zero if the kernel cannot run with so many full sub-groups in a row.
binary::Size3 localSizeWith(size_t subGroups, const Kernel::Code& code) {
  const binary::Size3 size{saturatingMultiply(subGroups, code.info->subGroupSize), 1, 1};
  const bool fits = subGroups != 0 && size[0] <= code.function->maxWorkGroupSize() &&
                    size == code.info->requiredLocalSize.value_or(size);
  return fits ? size : binary::Size3{};
}

} // namespace

cl_kernel clCreateKernel(cl_program programHandle, const char* name, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    const core::Program::KernelUse use(api::get(programHandle));
    require(name, CL_INVALID_VALUE, "kernel_name is NULL");
    return makeRef<Kernel>(use, name);
  });
}

cl_int clCreateKernelsInProgram(cl_program programHandle, cl_uint capacity, cl_kernel* handles,
                                cl_uint* count) {
  return api::call([&] {
    const core::Program::KernelUse use(api::get(programHandle));
    const auto executable = use.program().anyExecutable();
    std::vector<Ref<Kernel>> kernels;
    for (const binary::KernelInfo& info : executable->binary->info().kernels) {
      if (info.role != binary::KernelRole::Kernel) continue;
      try {
        kernels.push_back(makeRef<Kernel>(use, info.name));
      } catch (const Error& error) {
        // Kernels that differ between the devices are left out.
        if (error.code() != CL_INVALID_KERNEL_DEFINITION) throw;
      }
    }
    if (handles) {
      require(capacity >= kernels.size(), CL_INVALID_VALUE,
              "num_kernels is {}, but the program has {}", capacity, kernels.size());
      std::ranges::transform(kernels, handles, api::publish<Kernel>);
    }
    if (count) *count = kernels.size();
  });
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* errorCode) {
  return api::create(errorCode, [&] { return makeRef<Kernel>(api::get(kernel)); });
}

cl_int clRetainKernel(cl_kernel kernel) { return api::retain(kernel); }

cl_int clReleaseKernel(cl_kernel kernel) { return api::release(kernel); }

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t capacity, void* value,
                       size_t* size) {
  return api::call([&] {
    const Kernel& kernel = api::get(handle);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return out.write(kernel.info().name);
    case CL_KERNEL_NUM_ARGS: return out.write<cl_uint>(kernel.info().arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return out.write<cl_uint>(kernel.referenceCount());
    case CL_KERNEL_CONTEXT: return out.write<cl_context>(kernel.context().handle());
    case CL_KERNEL_PROGRAM: return out.write<cl_program>(kernel.program().handle());
    case CL_KERNEL_ATTRIBUTES: return out.write(kernel.info().attributes);
    default: out.unknown(name);
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void* value,
                                size_t* size) {
  return api::call([&] {
    const Kernel& kernel = api::get(handle);
    const Kernel::Code& code = kernel.code(deviceFor(kernel, device));
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return out.write<size_t>(std::max<size_t>(code.function->maxWorkGroupSize(), 1));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return out.write<size_t>(code.function->preferredWorkGroupMultiple());
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return out.writeList<size_t>(code.info->requiredLocalSize.value_or(binary::Size3{}));
    case CL_KERNEL_LOCAL_MEM_SIZE: return out.write<cl_ulong>(kernel.localMemorySize(code));
    case CL_KERNEL_PRIVATE_MEM_SIZE: return out.write<cl_ulong>(code.info->privateMemorySize);
    case CL_KERNEL_GLOBAL_WORK_SIZE:
      fail(CL_INVALID_VALUE, "only a built-in kernel has a CL_KERNEL_GLOBAL_WORK_SIZE");
    default: out.unknown(name);
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id deviceHandle,
                               cl_kernel_sub_group_info name, size_t inputSize, const void* input,
                               size_t capacity, void* value, size_t* size) {
  return api::call([&] {
    const Kernel& kernel = api::get(handle);
    const core::Device& device = deviceFor(kernel, deviceHandle);
    require(device.capabilities().has("__opencl_c_subgroups"), CL_INVALID_OPERATION,
            "the device has no sub-groups");
    const Kernel::Code& code = kernel.code(device);
    const size_t lanes = code.info->subGroupSize;
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      sizesAt(input, inputSize, 3);
      return out.write<size_t>(lanes);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: {
      size_t items = 1;
      for (size_t side : sizesAt(input, inputSize, 3)) items = saturatingMultiply(items, side);
      return out.write<size_t>(divideUp(items, lanes));
    }
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const binary::Size3 local = localSizeWith(sizesAt(input, inputSize, 1).front(), code);
      const size_t dimensions = capacity == 0 && !value ? 3 : capacity / sizeof(size_t);
      return out.writeList<size_t>({local.data(), std::clamp<size_t>(dimensions, 1, 3)});
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return out.write<size_t>(divideUp(code.function->maxWorkGroupSize(), lanes));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return out.write<size_t>(code.requiredSubGroups);
    default: out.unknown(name);
    }
  });
}

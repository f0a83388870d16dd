#include "core/Kernel.h"

#include "api/Call.h"
#include "api/Info.h"
#include "core/Queue.h"
#include "support/Arithmetic.h"

#include <cstring>

using namespace cruller;
using binary::ArgumentInfo;
using binary::ArgumentKind;
using binary::ImageAccess;
using core::Kernel;

namespace {

const ArgumentInfo& argumentAt(const Kernel& kernel, cl_uint index) {
  const binary::KernelInfo& info = kernel.info();
  require(index < info.arguments.size(), CL_INVALID_ARG_INDEX,
          "arg_index is {}, and the kernel {} has {} arguments", index, info.name,
          info.arguments.size());
  return info.arguments[index];
}

/// Of the images that an argument of this type takes.
cl_mem_object_type imageTypeOf(std::string_view type) {
  if (type.starts_with("image1d_array")) return CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if (type.starts_with("image1d_buffer")) return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (type.starts_with("image1d")) return CL_MEM_OBJECT_IMAGE1D;
  if (type.starts_with("image2d_array")) return CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return type.starts_with("image2d") ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
}

/// One call of clSetKernelArg.
struct Setting {
  Kernel& kernel;
  cl_uint index;
  size_t size;
  const void* value;
  const ArgumentInfo& argument = argumentAt(kernel, index);

  void check(bool condition, cl_int code, const char* complaint) const {
    require(condition, code, "argument {} ({} {}) of the kernel {}: {}", index, argument.typeName,
            argument.name, kernel.info().name, complaint);
  }

  void checkSize(size_t expected) const {
    if (size != expected) [[unlikely]]
      check(false, CL_INVALID_ARG_SIZE,
            fmt::format("arg_size is {}, not {}", size, expected).c_str());
  }

  /// Null if arg_value is, or points to, NULL.
  template <class H>
  typename H::Class* object(cl_int invalid = H::invalid) const {
    checkSize(sizeof(H*));
    H* handle = nullptr;
    if (value) std::memcpy(&handle, value, sizeof handle);
    if (!handle) return nullptr;
    check(handle->tag != core::Tag::Destroyed, invalid, "arg_value seems to have been released");
    check(api::isValid(handle) && &api::get(handle).context() == &kernel.context(), invalid,
          "arg_value is not an object of that kind in the kernel's context");
    return &api::get(handle);
  }

  void setValue() const {
    check(value, CL_INVALID_ARG_VALUE, "arg_value is NULL");
    checkSize(argument.size);
    kernel.setValue(index, value);
  }

  void setLocal() const {
    check(!value, CL_INVALID_ARG_VALUE, "arg_value must be NULL for local memory");
    check(size != 0, CL_INVALID_ARG_SIZE, "arg_size is 0");
    kernel.setLocalSize(index, size);
  }

  void setBuffer() const {
    core::Memory* memory = object<_cl_mem>();
    check(!memory || memory->isBuffer(), CL_INVALID_MEM_OBJECT, "arg_value is not a buffer");
    kernel.setMemory(index, memory);
  }

  void setImage() const {
    core::Memory* memory = object<_cl_mem>();
    check(memory && memory->type() == imageTypeOf(argument.baseTypeName), CL_INVALID_MEM_OBJECT,
          "arg_value is not an image of that type");
    check(argument.access != ImageAccess::ReadOnly || !(memory->flags() & CL_MEM_WRITE_ONLY),
          CL_INVALID_ARG_VALUE, "it is read_only, and the image is CL_MEM_WRITE_ONLY");
    check(argument.access != ImageAccess::WriteOnly || !(memory->flags() & CL_MEM_READ_ONLY),
          CL_INVALID_ARG_VALUE, "it is write_only, and the image is CL_MEM_READ_ONLY");
    kernel.setMemory(index, memory);
  }

  void setPipe() const {
    core::Memory* memory = object<_cl_mem>();
    check(memory && memory->isPipe(), CL_INVALID_MEM_OBJECT, "arg_value is not a pipe");
    kernel.setMemory(index, memory);
  }

  void setQueue() const {
    const core::Queue* queue = object<_cl_command_queue>(CL_INVALID_DEVICE_QUEUE);
    check(queue && queue->isOnDevice(), CL_INVALID_DEVICE_QUEUE,
          "arg_value is not a queue on a device");
    const enqueue::QueueHandle handle = queue->forKernels();
    kernel.setValue(index, &handle);
  }

  void setSampler() const {
    const core::Sampler* sampler = object<_cl_sampler>();
    check(sampler, CL_INVALID_SAMPLER, "arg_value is NULL");
    const uint64_t flags = sampler->flags();
    kernel.setValue(index, &flags);
  }
};

cl_kernel_arg_address_qualifier addressQualifier(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::Global:
  case ArgumentKind::Image:
  case ArgumentKind::Pipe: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case ArgumentKind::Constant: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case ArgumentKind::Local: return CL_KERNEL_ARG_ADDRESS_LOCAL;
  default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier accessQualifier(ImageAccess access) {
  switch (access) {
  case ImageAccess::ReadOnly: return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  case ImageAccess::WriteOnly: return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  case ImageAccess::ReadWrite: return CL_KERNEL_ARG_ACCESS_READ_WRITE;
  default: return CL_KERNEL_ARG_ACCESS_NONE;
  }
}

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

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return api::call([&] {
    const Setting setting{api::get(kernel), index, size, value};
    switch (setting.argument.kind) {
    case ArgumentKind::Value: return setting.setValue();
    case ArgumentKind::Local: return setting.setLocal();
    case ArgumentKind::Global:
    case ArgumentKind::Constant: return setting.setBuffer();
    case ArgumentKind::Image: return setting.setImage();
    case ArgumentKind::Sampler: return setting.setSampler();
    case ArgumentKind::Pipe: return setting.setPipe();
    case ArgumentKind::Queue: return setting.setQueue();
    }
  });
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return api::call([&] {
    require(api::get(kernel).context().sharedMemory().capabilities() != 0, CL_INVALID_OPERATION,
            "no device of the context has shared virtual memory");
    const Setting setting{api::get(kernel), index, sizeof pointer, pointer};
    const ArgumentKind kind = setting.argument.kind;
    setting.check(kind == ArgumentKind::Global || kind == ArgumentKind::Constant,
                  CL_INVALID_ARG_VALUE, "it is not a global or constant pointer");
    setting.kernel.setPointer(index, pointer);
  });
}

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

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void* value, size_t* size) {
  return api::call([&] {
    const ArgumentInfo& argument = argumentAt(api::get(kernel), index);
    require(api::get(kernel).program().offersArgumentInfo(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the kernel's program was built without -cl-kernel-arg-info");
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_KERNEL_ARG_NAME: return out.write(argument.name);
    case CL_KERNEL_ARG_TYPE_NAME: return out.write(argument.typeName);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return out.write<cl_kernel_arg_address_qualifier>(addressQualifier(argument.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return out.write<cl_kernel_arg_access_qualifier>(accessQualifier(argument.access));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return out.write<cl_kernel_arg_type_qualifier>(
          (argument.isConst ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (argument.isRestrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (argument.isVolatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
          (argument.kind == ArgumentKind::Pipe ? CL_KERNEL_ARG_TYPE_PIPE : 0));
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
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return out.write<size_t>(0);
    default: out.unknown(name);
    }
  });
}

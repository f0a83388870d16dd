// Setting a kernel's arguments, and asking about them.
#include "api/Call.h"
#include "api/Info.h"
#include "core/Kernel.h"
#include "core/Queue.h"
#include "core/Sampler.h"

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

} // namespace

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

#include "api/Memory.h"

using namespace cruller;
using core::Buffer;

namespace {

Ref<Buffer> createBuffer(cl_context contextHandle, const cl_mem_properties* properties,
                         cl_mem_flags flags, size_t size, void* hostPointer) {
  core::Context& context = api::get(contextHandle);
  const core::MemoryRequest request = api::readRequest(properties, flags, hostPointer);
  require(size != 0, CL_INVALID_BUFFER_SIZE, "size is 0");
  api::requireAllocatable(context, size, CL_INVALID_BUFFER_SIZE);
  if (const auto shared = context.sharedMemory().find(hostPointer))
    require(size <= shared->sizeFrom(hostPointer), CL_INVALID_BUFFER_SIZE,
            "size is {}, but host_ptr's SVM allocation ends after {} bytes", size,
            shared->sizeFrom(hostPointer));
  return makeRef<Buffer>(context, request, size);
}

} // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostPointer,
                      cl_int* errorCode) {
  return api::create(errorCode,
                     [&] { return createBuffer(context, nullptr, flags, size, hostPointer); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* hostPointer,
                                    cl_int* errorCode) {
  return api::create(errorCode,
                     [&] { return createBuffer(context, properties, flags, size, hostPointer); });
}

cl_mem clCreateSubBuffer(cl_mem parentHandle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    Buffer& parent = api::getBuffer(parentHandle);
    require(!parent.parent(), CL_INVALID_MEM_OBJECT, "buffer is itself a sub-buffer");
    const core::MemoryRequest request{api::viewFlags(parent, flags)};
    require(type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
            "buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION");
    require(info, CL_INVALID_VALUE, "buffer_create_info is NULL");
    const auto& region = *static_cast<const cl_buffer_region*>(info);
    require(region.size != 0, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
    const core::ByteRange range = api::rangeOf(parent, region.origin, region.size);
    require(region.origin % abi::memoryAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the region's origin {} is not a multiple of {}", region.origin, abi::memoryAlignment);
    return makeRef<Buffer>(parent, request, range);
  });
}

#include "core/Pipe.h"

#include "api/Info.h"
#include "api/Memory.h"

using namespace cruller;
using core::Pipe;

cl_mem clCreatePipe(cl_context contextHandle, cl_mem_flags flags, cl_uint packetSize,
                    cl_uint capacity, const cl_pipe_properties* properties, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    constexpr cl_mem_flags allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    core::Context& context = api::get(contextHandle);
    auto hasPipes = [](const auto& device) {
      return device->capabilities().has("__opencl_c_pipes");
    };
    require(std::ranges::any_of(context.devices(), hasPipes), CL_INVALID_OPERATION,
            "no device of the context has pipes");
    require(!(flags & ~allowed), CL_INVALID_VALUE,
            "flags {:#x} has more than CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS", flags);
    require(!properties, CL_INVALID_VALUE, "properties is not NULL");
    require(packetSize != 0 && packetSize <= Pipe::maxPacketSize, CL_INVALID_PIPE_SIZE,
            "pipe_packet_size is {}, and not from 1 to {}", packetSize, Pipe::maxPacketSize);
    require(capacity != 0, CL_INVALID_PIPE_SIZE, "pipe_max_packets is 0");
    api::requireAllocatable(context, Pipe::sizeFor(packetSize, capacity),
                            CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return makeRef<Pipe>(context, flags != 0 ? flags : allowed, packetSize, capacity);
  });
}

cl_int clGetPipeInfo(cl_mem handle, cl_pipe_info name, size_t capacity, void* value, size_t* size) {
  return api::call([&] {
    const core::Memory& memory = api::get(handle);
    require(memory.isPipe(), CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
    const auto& pipe = static_cast<const Pipe&>(memory);
    api::InfoWriter out(capacity, value, size);
    switch (name) {
    case CL_PIPE_PACKET_SIZE: return out.write<cl_uint>(pipe.packetSize());
    case CL_PIPE_MAX_PACKETS: return out.write<cl_uint>(pipe.capacity());
    case CL_PIPE_PROPERTIES: return out.writeList<cl_pipe_properties>({});
    default: out.unknown(name);
    }
  });
}

#include "core/Pipe.h"

#include "cruller/Pipe.h"

namespace cruller::core {

size_t Pipe::sizeFor(cl_uint packetSize, cl_uint capacity) {
  return sizeof(abi::Pipe) + size_t{packetSize} * capacity;
}

Pipe::Pipe(Context& context, cl_mem_flags flags, cl_uint packetSize, cl_uint capacity)
    : Memory(context, {flags}, sizeFor(packetSize, capacity)), packetSize_(packetSize),
      capacity_(capacity) {
  acquire(nullptr, {0, size()}, Access::Overwrite);
  new (hostAddress()) abi::Pipe{packetSize, capacity};
}

} // namespace cruller::core

#pragma once

#include "core/Memory.h"

namespace cruller::core {

/// Its memory holds an abi::Pipe and the packets.
class Pipe final : public Memory {
public:
  static constexpr cl_uint maxPacketSize = 1 << 20;

  /// Of its memory.
  static size_t sizeFor(cl_uint packetSize, cl_uint capacity);

  Pipe(Context& context, cl_mem_flags flags, cl_uint packetSize, cl_uint capacity);

  cl_mem_object_type type() const override { return CL_MEM_OBJECT_PIPE; }
  cl_uint packetSize() const { return packetSize_; }
  cl_uint capacity() const { return capacity_; }

private:
  const cl_uint packetSize_;
  const cl_uint capacity_;
};

} // namespace cruller::core

// Device-side enqueue: one launch by the host, with all that it and its descendants enqueue.
//
// A child runs once its parent has ended, which meets all three flags of enqueue_kernel and ties up
// no thread in waiting. The family is over when the host's command completes.
#pragma once

#include "enqueue/Arguments.h"
#include "enqueue/Events.h"

#include <mutex>

namespace cruller::enqueue {

/// OpenCL C's ndrange_t.
struct NdRange {
  uint32_t workDim;
  uint64_t globalOffset[3];
  uint64_t globalSize[3];
  uint64_t localSize[3];
};

class Family {
public:
  struct Program {
    const binary::ProgramInfo& info;
    const drivers::Module& module;
    const drivers::Capabilities& device;
  };

  /// What every command is enqueued with.
  struct Request {
    QueueHandle queue;
    uint32_t waitCount;
    const uint64_t* waitList;
    bool wantsEvent;
  };

  /// Gives the launch its enqueuer.
  Family(const Program& program, const binary::KernelInfo& kernel, drivers::Launch& launch,
         QueueHandle defaultQueue);
  ~Family();

  /// After that launch: runs its descendants. Throws Error unless all of them complete.
  void finish(drivers::Stream& stream);

  // What kernels call, on any thread. A Refusal is thrown as an Error.

  /// These two return the command's event, or 0 if none is wanted.
  int64_t enqueueKernel(Command& caller, const Request& request, const NdRange& range, size_t block,
                        const std::byte* literal, const uint64_t* localSizes);
  int64_t enqueueMarker(Command& caller, const Request& request);
  QueueHandle defaultQueue() const { return queues_.front().handle; }

  int64_t createUserEvent();
  bool isEvent(uint64_t handle);
  void retain(uint64_t handle);
  void release(uint64_t handle);
  void setStatus(uint64_t handle, cl_int status);
  void captureTimes(uint64_t handle, uint64_t* times);

  const drivers::Function& function(size_t block) const { return program_.module.function(block); }
  const binary::KernelInfo& kernel(size_t block) const { return program_.info.kernels[block]; }
  /// With a local size, also where the kernel has left that open.
  drivers::Range rangeFor(size_t block, const NdRange& range) const;

private:
  int64_t submit(Command& caller, const Request& request, std::unique_ptr<Command> command);
  Event& event(uint64_t handle);

  std::vector<Command*> takeBatch();
  void run(drivers::Stream& stream, std::span<Command* const> batch);
  drivers::Launch launchOf(Command& command) const;

  const Program program_;
  const drivers::Launch& first_;
  const Objects objects_;
  /// The default one, and those among the first kernel's arguments.
  std::vector<Queue> queues_;
  /// The host's own.
  Command root_{*this};

  std::mutex mutex_;
  Events events_;
  /// Owns all that have not run.
  boost::intrusive::list<Command> commands_;
  /// Those that have become ready since the last batch was taken, and the others from last to next.
  std::vector<Command*> fresh_;
  std::vector<Command*> ready_;
};

} // namespace cruller::enqueue

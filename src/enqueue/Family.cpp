#include "enqueue/Family.h"

#include "check/Findings.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Log.h"
#include "support/Thread.h"

namespace cruller::enqueue {
namespace {

/// Enough small launches to keep all threads busy.
constexpr size_t largestBatch = 1024;

bool runs(const Command& command) {
  return command.kernel && command.outcome == CL_COMPLETE && volume(command.range.globalSize) != 0;
}

bool isTimed(const Command& command) { return command.ownsEvent && command.event->capture; }

} // namespace

Family::Family(const Program& program, const binary::KernelInfo& kernel, drivers::Launch& launch,
               QueueHandle defaultQueue)
    : program_(program), first_(launch), objects_(kernel, launch), queues_{{defaultQueue}} {
  for (const binary::ArgumentInfo& argument : kernel.arguments)
    if (argument.kind == binary::ArgumentKind::Queue)
      queues_.push_back({valueAt<QueueHandle>(&launch.arguments[argument.offset])});
  root_.kernel = &kernel;
  root_.event = &events_.create();
  // No kernel has a handle to it.
  root_.event->references = 0;
  launch.enqueuer = &root_;
}

Family::~Family() { commands_.clear_and_dispose(std::default_delete<Command>()); }

drivers::Range Family::rangeFor(size_t block, const NdRange& given) const {
  require(given.workDim >= 1 && given.workDim <= 3, InvalidRange, "the ndrange_t has {} dimensions",
          given.workDim);
  drivers::Range range{given.workDim};
  drivers::Size3 local{1, 1, 1};
  for (unsigned d = 0; d < range.workDim; ++d) {
    range.globalOffset[d] = given.globalOffset[d];
    range.globalSize[d] = given.globalSize[d];
    local[d] = given.localSize[d];
    require(range.globalOffset[d] <= UINT64_MAX - range.globalSize[d], InvalidRange,
            "the range's ids do not fit in a size_t");
  }
  const uint64_t items = volume(range.globalSize), limit = function(block).maxWorkGroupSize();
  require(items <= INT64_MAX, InvalidRange, "the range has {} work-items or more", items);
  require(limit != 0, OutOfResources, "the block needs more private memory than the device has");

  if (std::all_of(local.begin(), local.begin() + range.workDim, std::logical_not()))
    local = items == 0 ? drivers::Size3{1, 1, 1}
                       : function(block).suggestLocalSize(range, program_.device);
  require(volume(local) != 0 && volume(local) <= limit, InvalidRange,
          "a work-group has {} work-items, and the block allows 1 to {}", volume(local), limit);
  for (unsigned d = 0; d < range.workDim; ++d)
    require(!kernel(block).uniformGroups || range.globalSize[d] % local[d] == 0, InvalidRange,
            "the local size {} does not divide the global size {}", local[d], range.globalSize[d]);
  range.localSize = local;
  return range;
}

int64_t Family::enqueueKernel(Command& caller, const Request& request, const NdRange& range,
                              size_t block, const std::byte* literal, const uint64_t* localSizes) {
  auto command = std::make_unique<Command>(*this);
  command->kernel = &kernel(block);
  command->range = rangeFor(block, range);
  objects_.bind(*command, literal, localSizes, program_.device.localMemorySize);
  return submit(caller, request, std::move(command));
}

int64_t Family::enqueueMarker(Command& caller, const Request& request) {
  require(request.waitList, InvalidWaitList, "event_wait_list is NULL");
  return submit(caller, request, std::make_unique<Command>(*this));
}

int64_t Family::submit(Command& caller, const Request& request, std::unique_ptr<Command> owned) {
  auto queue = std::ranges::find(queues_, request.queue, &Queue::handle);
  require(request.queue.number != 0, InvalidQueue,
          "queue is CLK_NULL_QUEUE, as when the host has made no default queue on the device");
  require(queue != queues_.end(), InvalidQueue, "queue is not a queue on the device");
  require((request.waitCount == 0) == (request.waitList == nullptr), InvalidWaitList,
          "event_wait_list is {}NULL, but its length is {}", request.waitList ? "not " : "",
          request.waitCount);
  const std::span waitList(request.waitList, request.waitCount);

  const std::lock_guard lock(mutex_);
  for (const uint64_t& handle : waitList)
    require(events_.find(handle), InvalidWaitList, "event_wait_list[{}] is not a valid event",
            &handle - waitList.data());
  require(queue->used + owned->size <= queue->handle.size, QueueFull,
          "the queue's {} bytes are full", queue->handle.size);
  Event* own = request.wantsEvent ? &events_.create() : nullptr;

  Command& command = *owned.release();
  commands_.push_back(command);
  command.queue = &*queue;
  queue->used += command.size;
  ++caller.event->open;
  if (own) own->parent = caller.event;
  command.event = own ? own : caller.event;
  command.ownsEvent = own != nullptr;

  for (uint64_t handle : waitList) {
    Event& awaited = *events_.find(handle);
    ++command.unmet;
    if (awaited.isComplete())
      command.meet(awaited.outcome);
    else
      awaited.waiting.push_back(&command);
  }
  if (command.meet(CL_COMPLETE)) fresh_.push_back(&command);
  return own ? Events::handleOf(*own) : 0;
}

Event& Family::event(uint64_t handle) {
  Event* found = events_.find(handle);
  require(found, InvalidEvent, "event is not a valid event, or has been released");
  return *found;
}

int64_t Family::createUserEvent() {
  const std::lock_guard lock(mutex_);
  Event& created = events_.create();
  created.isUser = true;
  return Events::handleOf(created);
}

bool Family::isEvent(uint64_t handle) {
  const std::lock_guard lock(mutex_);
  return events_.find(handle) != nullptr;
}

void Family::retain(uint64_t handle) {
  const std::lock_guard lock(mutex_);
  ++event(handle).references;
}

void Family::release(uint64_t handle) {
  const std::lock_guard lock(mutex_);
  events_.release(event(handle));
}

void Family::setStatus(uint64_t handle, cl_int status) {
  const std::lock_guard lock(mutex_);
  Event& user = event(handle);
  require(user.isUser && !user.isComplete(), InvalidEvent,
          "event is not a user event, or its status has been set before");
  events_.close(user, std::min(status, CL_COMPLETE), fresh_);
}

void Family::captureTimes(uint64_t handle, uint64_t* times) {
  const std::lock_guard lock(mutex_);
  Event& timed = event(handle);
  timed.capture = times;
  if (timed.isComplete()) Events::writeTimes(timed);
}

// No kernel runs between two batches, so what follows needs no lock.

void Family::finish(drivers::Stream& stream) {
  events_.close(*root_.event, CL_COMPLETE, fresh_);
  for (std::vector<Command*> batch; !(batch = takeBatch()).empty();) {
    const uint64_t started = now();
    run(stream, batch);
    const uint64_t ended = now();
    for (Command* command : batch) {
      if (command->ownsEvent) {
        command->event->started = started;
        command->event->ended = ended;
      }
      events_.close(*command->event, command->outcome, fresh_);
      commands_.erase_and_dispose(commands_.iterator_to(*command), std::default_delete<Command>());
    }
  }
  require(commands_.empty(), CL_OUT_OF_RESOURCES,
          "{} of the commands that it enqueued wait for a user event that nothing is left to set",
          commands_.size());
  require(root_.event->outcome == CL_COMPLETE, root_.event->outcome,
          "a command that it enqueued did not run, as a user event was set to this error");
}

/// Children go before their parents' siblings, which keeps the queues of a recursion short.
std::vector<Command*> Family::takeBatch() {
  ready_.insert(ready_.end(), fresh_.rbegin(), fresh_.rend());
  fresh_.clear();
  // The debugger and the checker follow one launch at a time.
  const size_t most = program_.info.debug ? 1 : largestBatch;
  std::vector<Command*> batch;
  while (!ready_.empty() && batch.size() < most) {
    if (!batch.empty() && (isTimed(*batch.back()) || isTimed(*ready_.back()))) break;
    batch.push_back(ready_.back());
    ready_.pop_back();
    batch.back()->queue->used -= batch.back()->size;
  }
  return batch;
}

drivers::Launch Family::launchOf(Command& command) const {
  return {.function = &function(command.kernel - program_.info.kernels.data()),
          .range = command.range,
          .arguments = {command.arguments.data(), command.arguments.size()},
          .localMemorySize = command.localMemorySize,
          .printfBuffer = first_.printfBuffer,
          .enqueuer = &command,
          // The first kernel's objects need not all be arguments of this one.
          .sharesMemory = first_.sharesMemory || objects_.anyIsHuge(),
          .hidesOverlaps = command.hidesOverlaps};
}

void Family::run(drivers::Stream& stream, std::span<Command* const> batch) {
  std::vector<drivers::Launch> launches;
  for (Command* command : batch) {
    if (!runs(*command)) continue;
    CRULLER_LOG(Debug, Queue, "block {} starts with {} work-items", command->kernel->name,
                volume(command->range.globalSize));
    // The checker finds the first kernel's objects on this thread.
    if (check::enabled())
      stream.launch(launchOf(*command));
    else
      launches.push_back(launchOf(*command));
  }
  stream.launchAll(launches);
}

} // namespace cruller::enqueue

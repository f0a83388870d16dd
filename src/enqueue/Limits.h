// What a device with queues of its own offers, and the codes with which it refuses more.
#pragma once

#include <cstdint>

namespace cruller::enqueue {

/// A queue's size is a limit, and takes no memory until commands wait in it.
inline constexpr uint32_t preferredQueueSize = 64 << 20;
inline constexpr uint32_t maxQueueSize = 256 << 20;
/// Of a queue's size, a command takes this and the bytes that its block captures.
inline constexpr uint32_t commandSize = 64;

inline constexpr uint32_t maxQueues = 16;
inline constexpr uint32_t maxEvents = 1 << 20;

/// OpenCL C's CLK_* errors.
enum Refusal : int32_t {
  OutOfResources = -5,
  InvalidArgumentSize = -51,
  InvalidWaitList = -57,
  InvalidEvent = -58,
  EventAllocationFailure = -100,
  InvalidQueue = -102,
  InvalidRange = -160,
  QueueFull = -161,
};

/// A queue_t. It holds all that a launch needs, so the application may release the queue at once.
struct QueueHandle {
  uint32_t size = 0;
  /// 0 for CLK_NULL_QUEUE.
  uint32_t number = 0;

  bool operator==(const QueueHandle&) const = default;
};

} // namespace cruller::enqueue

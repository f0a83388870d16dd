// All that a driver implements. Core decides what may run and where memory is current; a driver
// holds memory, loads code, and carries out copies, fills and launches. Failures are thrown as
// Error.
#pragma once

#include "binary/Binary.h"
#include "cruller/ImageDescriptor.h"
#include "cruller/Launch.h"
#include "debug/Debugger.h"
#include "drivers/Capabilities.h"

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace cruller::drivers {

using binary::Size3;

/// A block of the device's memory, aligned to abi::memoryAlignment.
class Storage {
public:
  virtual ~Storage() = default;
  /// As kernels see it.
  virtual uint64_t address() const = 0;
  /// These two return when the bytes have arrived, and wait for no stream.
  virtual void read(size_t offset, std::span<std::byte> to) const = 0;
  virtual void write(size_t offset, std::span<const std::byte> from) = 0;
};

/// What one device's kernels need to reach an image.
class ImageView {
public:
  virtual ~ImageView() = default;
  /// What stands for the image in a launch's arguments.
  virtual uint64_t handle() const = 0;
};

struct Range {
  uint32_t workDim = 1;
  /// Dimensions past workDim have offset 0 and size 1.
  Size3 globalOffset{};
  Size3 globalSize{1, 1, 1};
  /// If absent, the driver chooses.
  std::optional<Size3> localSize;
};

/// A kernel's loaded code, in all its forms.
class Function {
public:
  virtual ~Function() = default;
  /// Zero if not even one work-item's private memory fits.
  virtual size_t maxWorkGroupSize() const = 0;
  virtual size_t preferredWorkGroupMultiple() const = 0;
  /// What the kernel sees in a launch over this range, which is not empty and has no local size.
  virtual Size3 suggestLocalSize(const Range& range, const Capabilities& device) const = 0;
  /// Whether, to judge by earlier launches, one of this many work-items takes less time than it
  /// would take to hand it to another thread.
  virtual bool isBrief(uint64_t /*workItems*/) const { return false; }
};

/// A loaded program binary, with its own program-scope variables.
class Module {
public:
  virtual ~Module() = default;
  /// The code of the binary's kernels[index].
  virtual const Function& function(size_t index) const = 0;
};

/// One end of a copy: the first byte, and the distances between rows and between slices.
struct Place {
  uint64_t address = 0;
  /// The address is a host pointer, not that of a Storage.
  bool onHost = false;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
};

struct Launch {
  const Function* function = nullptr;
  /// Not empty.
  const Range& range;
  /// With this device's addresses filled in. Not aligned, and valid during the call only.
  std::span<const std::byte> arguments;
  /// Of the kernel's own variables and its `local` arguments together.
  size_t localMemorySize = 0;
  /// The address of an abi::PrintfBuffer, if the kernel prints.
  uint64_t printfBuffer = 0;
  /// As in abi::Launch.
  void* enqueuer = nullptr;
  /// The context uses shared virtual memory. So a pointer argument need be aligned only for its
  /// type, and pointers in memory may lead to objects that are no arguments.
  bool sharesMemory = false;
  /// As in abi::Launch.
  bool hidesOverlaps = false;
};

/// On the host's monotonic clock, in nanoseconds.
struct Interval {
  uint64_t start = 0;
  uint64_t end = 0;
};

/// Core's side of a command that is in flight on an asynchronous stream.
class Completion {
public:
  /// Called once, from any thread but not from within Stream::end, and in the order of issue.
  /// `status` is CL_COMPLETE or an error code, which `reason` then explains.
  virtual void finish(cl_int status, Interval ran, std::string_view reason) = 0;
  /// True from within finish() on, before any callback runs.
  virtual bool isFinished() const = 0;
  /// Whether the application has its event. If not, it may be finished late, with a later command.
  virtual bool isObserved() const = 0;

protected:
  ~Completion() = default;
};

/// Carries out the commands of one queue. Streams run side by side.
///
/// On a synchronous stream each operation has finished when it returns, and several threads may be
/// inside at once. On an asynchronous one, core issues one command at a time as begin(), its
/// operations, end(). These run in the order of issue, so core need not wait for one before it
/// issues the next.
class Stream {
public:
  virtual ~Stream() = default;

  /// A region is given as bytes in a row, rows and slices.
  virtual void copy(Place to, Place from, Size3 region) = 0;
  virtual void fill(Place to, std::span<const std::byte> pattern, Size3 region) = 0;
  virtual void launch(const Launch& launch) = 0;
  /// Launches that need no order among them.
  virtual void launchAll(std::span<const Launch> launches) {
    for (const Launch& each : launches) launch(each);
  }

  virtual bool isAsynchronous() const { return false; }
  /// `timed` asks for the Interval of the command that follows.
  virtual void begin(bool /*timed*/) {}
  virtual bool canFollow(const Stream& /*other*/) const { return false; }
  /// Right after begin(): the command starts and finishes after one that another stream was given.
  virtual void follow(Stream& /*other*/, Completion& /*earlier*/) {}
  virtual void end(Completion& /*completion*/) {}
  /// Starts the commands that it has held back in order to issue them with others.
  virtual void flush() {}
  /// A thread is about to sleep until this command has finished, and may do the finishing itself.
  virtual void await(Completion& /*completion*/) {}
};

/// Creating one is cheap, and starts no thread and no GPU: that waits for the first operation.
class Device {
public:
  virtual ~Device() = default;
  virtual const Capabilities& capabilities() const = 0;
  /// The loader asks for this in every process, so it must not start a GPU as capabilities() may.
  virtual cl_device_type type() const { return capabilities().type; }
  /// Whether this debugger can stop inside the device's kernels.
  virtual bool admits(debug::Debugger debugger) const = 0;
  /// An executable that runs on the profile's target. With `debugging`, launches run the plain form
  /// where the binary has one.
  virtual std::unique_ptr<Module> load(std::shared_ptr<const binary::Binary> binary,
                                       bool debugging) = 0;
  virtual std::unique_ptr<Storage> allocate(size_t size) = 0;
  /// Where Capabilities::svm is not zero: memory that the host and all devices reach at one
  /// address. If it is `mirrored`, no other device need reach it, and at that address the host has
  /// a copy of its own, which Storage::read and Storage::write may be given.
  virtual std::unique_ptr<Storage> allocateShared(size_t size, bool /*mirrored*/) {
    return allocate(size);
  }
  /// Unless a driver has more to keep, the handle is the address of a copy of the descriptor.
  virtual std::unique_ptr<ImageView> view(const abi::Image& image);
  virtual std::unique_ptr<Stream> createStream() = 0;
  /// A sub-device, where Capabilities::canPartition. It shares this device's memory and modules.
  virtual std::unique_ptr<Device> partition(unsigned /*computeUnits*/) { return nullptr; }
};

} // namespace cruller::drivers

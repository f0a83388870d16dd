// The base of everything that the application holds a handle to.
#pragma once

#include "support/Ref.h"

#include <CL/cl_icd.h>

#include <atomic>
#include <cstdint>

namespace cruller::core {

/// The values are unlikely in stray memory, and readable in a dump.
enum class Tag : uint32_t {
  Destroyed = 0,
  Platform = 0x54414c50, // PLAT
  Device = 0x49564544,   // DEVI
  Context = 0x58544e43,  // CNTX
  Queue = 0x55455551,    // QUEU
  Memory = 0x4f4d454d,   // MEMO
  Sampler = 0x504d4153,  // SAMP
  Program = 0x474f5250,  // PROG
  Kernel = 0x4e52454b,   // KERN
  Event = 0x544e5645,    // EVNT
};

/// Set by the API layer before it creates the first object.
inline const cl_icd_dispatch* dispatchTable = nullptr;

/// What a handle points to. The loader reads the first word, and ICD 2.0 loaders own the second.
template <Tag T>
struct Handle {
  static constexpr Tag liveTag = T;

  const cl_icd_dispatch* dispatch = dispatchTable;
  void* loaderData = nullptr;
  /// Volatile, so that the destructor's store is kept.
  volatile Tag tag = T;

  ~Handle() { tag = Tag::Destroyed; }
};

/// Counts the application's references apart from the driver's own, so that one release too many
/// is an error and cannot free an object that the driver still uses. Starts with one of the
/// driver's.
class Counted {
public:
  Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  void ref() { count_.fetch_add(1, std::memory_order_relaxed); }
  void unref() {
    if (count_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  void retain() { count_.fetch_add(application, std::memory_order_relaxed); }
  /// False if the application holds no reference.
  [[nodiscard]] bool release() {
    uint64_t count = count_.load(std::memory_order_relaxed);
    do {
      if (count < application) return false;
    } while (!count_.compare_exchange_weak(count, count - application, std::memory_order_acq_rel));
    if (count == application) delete this;
    return true;
  }
  cl_uint referenceCount() const { return count_.load(std::memory_order_relaxed) / application; }

protected:
  virtual ~Counted() = default;

private:
  static constexpr uint64_t application = uint64_t{1} << 32;
  std::atomic<uint64_t> count_ = 1;
};

/// class Program : public Object<_cl_program>
template <class H>
class Object : public Counted, public H {
public:
  H* handle() const { return const_cast<Object*>(this); }
};

class Platform;
class Device;
class Context;
class Queue;
class Memory;
class Sampler;
class Program;
class Kernel;
class Event;

} // namespace cruller::core

#define CRULLER_HANDLE(name, Type, invalidCode)                                                    \
  struct _##name : cruller::core::Handle<cruller::core::Tag::Type> {                               \
    using Class = cruller::core::Type;                                                             \
    static constexpr const char* typeName = #name;                                                 \
    static constexpr cl_int invalid = invalidCode;                                                 \
  }

CRULLER_HANDLE(cl_platform_id, Platform, CL_INVALID_PLATFORM);
CRULLER_HANDLE(cl_device_id, Device, CL_INVALID_DEVICE);
CRULLER_HANDLE(cl_context, Context, CL_INVALID_CONTEXT);
CRULLER_HANDLE(cl_command_queue, Queue, CL_INVALID_COMMAND_QUEUE);
CRULLER_HANDLE(cl_mem, Memory, CL_INVALID_MEM_OBJECT);
CRULLER_HANDLE(cl_sampler, Sampler, CL_INVALID_SAMPLER);
CRULLER_HANDLE(cl_program, Program, CL_INVALID_PROGRAM);
CRULLER_HANDLE(cl_kernel, Kernel, CL_INVALID_KERNEL);
CRULLER_HANDLE(cl_event, Event, CL_INVALID_EVENT);

#undef CRULLER_HANDLE

// What the checked form of a kernel and the checker's runtime share. Checked code lives only in the
// cache, under a key that names the compiler, so these records need no version.
//
// Beside each value and each byte of memory lies a shadow of the same size, with a bit set for each
// that is uninitialised. An origin, of one byte, names the variable that such bits came from.
#pragma once

#include "cruller/Launch.h"

namespace cruller::abi::checked {

/// Followed by the name of one of src/check/Hooks.h, it is an import.
inline constexpr char hookPrefix[] = "__cruller_check_";

/// Shared by all variables for which no other is left.
inline constexpr uint8_t lastOrigin = 255;

/// Takes the place of an address that has been reported. The access is suppressed in silence.
inline constexpr uint64_t refusedAddress = uint64_t{1} << 63;

struct Place {
  const char* function;
  const char* file;
  uint64_t line;
  const Place* caller;
};

/// Driver memory is the argument block and the printf buffer.
enum class Space : uint64_t { Private, Global, Constant, Local, Image, Driver };

/// Something that a pointer can come from, or a private variable that can be uninitialised.
struct Variable {
  const char* name;
  /// Null where unknown.
  const Place* declared;
  /// Of a variable at program scope.
  std::byte* address;
  /// 0 for an argument.
  uint64_t size;
  /// 0 where unknown.
  uint64_t elementSize;
  /// Of structs that are not private: for each byte of one, whether it is no padding.
  const uint8_t* dataBytes;
  Space space;
  uint64_t origin;
  /// Whether any instruction of the kernel may do that.
  uint64_t isRead;
  uint64_t isWritten;
};

/// A variable's memory. A pointer to one travels with each pointer.
struct Object {
  std::byte* base;
  uint64_t size;
  /// Null if all of it is initialised. In private and local memory, an origin for each byte
  /// follows.
  uint8_t* shadow;
  const Variable* variable;
};

enum Trait : uint8_t {
  Reads = 1,
  Writes = 2,
  Atomic = 4,
  /// An atomic write that needs no fence before it.
  Releases = 8,
  /// A loop around it could be waiting for another work-item.
  Polls = 16,
  /// An atomic access whose scope does not reach other work-groups.
  WithinGroup = 32,
  /// An atomic read that needs no fence after it.
  Acquires = 64,
};

/// Travels in one register.
struct Access {
  uint32_t site;
  uint16_t size;
  uint8_t alignmentLog;
  uint8_t traits;
};

/// What an uninitialised value has reached.
enum class Sink : uint32_t { Branch, Address, Output };

struct Item {
  uint64_t globalId[3];
  uint64_t localId[3];
  uint64_t groupId[3];
  /// Of this group.
  uint64_t localSize[3];
  const Launch* launch;
  /// For the first Kernel::sharedCount variables.
  Object* const* objects;
  /// Set by the kernel: its private variables that are reached through computed addresses.
  Object* privates;
  uint64_t privateCount;
};

struct Kernel {
  void (*entry)(Item* item);
  /// By their numbers. An element is null where there is no line.
  const Place* const* sites;
  /// One for each argument, one for the driver's memory, the variables in local memory and at
  /// program scope, and then the private ones.
  const Variable* variables;
  uint64_t sharedCount;
  uint64_t variableCount;
  uint64_t stackSize;
  /// Or sub-group functions.
  uint64_t hasBarriers;
  uint64_t subGroupSize;
};

} // namespace cruller::abi::checked

// All that the runtime knows about a program: the content of a binary's notes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cruller::binary {

using Size3 = std::array<uint64_t, 3>;

enum class ArgumentKind {
  Value,    ///< Its bytes lie in the argument block.
  Global,   ///< An abi::MemoryArgument.
  Constant, ///< An abi::MemoryArgument.
  Local,    ///< An abi::MemoryArgument.
  Image,    ///< An abi::MemoryArgument whose address is that of the image's descriptor.
  Sampler,  ///< 64 bits that hold OpenCL C's CLK_* flags.
};

enum class ImageAccess { None, ReadOnly, WriteOnly, ReadWrite };

struct ArgumentInfo {
  std::string name;
  std::string typeName;
  /// The same without typedefs, such as "image2d_t".
  std::string baseTypeName;
  ArgumentKind kind = ArgumentKind::Value;
  ImageAccess access = ImageAccess::None;
  bool isConst = false;
  bool isRestrict = false;
  bool isVolatile = false;
  /// Its place in the argument block.
  uint32_t offset = 0;
  uint32_t size = 0;
};

enum class Form {
  Fast,  ///< Optimised; on the CPU, an abi::GroupFunction.
  Plain, ///< As written, for the debugger.
};

/// One piece of machine code for a kernel.
struct KernelVersion {
  Form form = Form::Fast;
  std::string symbol;
  /// A group of n work-items needs scratchFixed + n * scratchPerItem bytes of scratch memory.
  uint64_t scratchFixed = 0;
  uint64_t scratchPerItem = 0;
  /// The code is fastest with local sizes that are multiples of this.
  Size3 tile{1, 1, 1};
  /// The code cannot tell how its range is cut into work-groups, so the runtime may cut it as it
  /// likes: into groups of any size, which need not divide the range. scratchPerItem is then 0.
  bool ignoresGroups = false;
  bool vectorised = false;
  /// What the optimiser did, or why it could not. For the driver's log, never the build log.
  std::vector<std::string> remarks;
};

struct KernelInfo {
  std::string name;
  /// As CL_KERNEL_ATTRIBUTES returns them.
  std::string attributes;
  std::vector<ArgumentInfo> arguments;
  uint32_t argumentBlockSize = 0;
  std::optional<Size3> requiredLocalSize;
  /// Of the kernel's own `local` variables. They lie at the start of the group's local memory.
  uint64_t localMemorySize = 0;
  uint64_t privateMemorySize = 0;
  bool prints = false;
  std::vector<KernelVersion> versions;
};

} // namespace cruller::binary

// All that the runtime knows about a program: the content of a binary's notes.
#pragma once

#include "binary/Target.h"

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
  Pipe,     ///< An abi::MemoryArgument.
  Queue,    ///< 64 bits that name a queue on the device.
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
  /// Of a block's buffer, image or pipe: where the pointer lies in the block literal.
  uint32_t capturedAt = 0;

  /// Whether it lies in the argument block as an abi::MemoryArgument.
  bool isMemory() const {
    return kind != ArgumentKind::Value && kind != ArgumentKind::Sampler &&
           kind != ArgumentKind::Queue;
  }
};

enum class Form {
  Fast,    ///< Optimised; on the CPU, an abi::GroupFunction.
  Plain,   ///< As written, for the debugger.
  Checked, ///< Instrumented; an abi::checked::Kernel. Only the cache holds it.
};

/// One way in which a kernel on a GPU reads a 2-D image through the texture units.
struct TextureUse {
  /// The index of an argument.
  uint32_t image = 0;
  /// The same, unless the sampler is a constant.
  std::optional<uint32_t> sampler;
  /// The constant's CLK_* flags, or else those of the argument's flags that count.
  uint32_t flags = 0;

  bool operator==(const TextureUse&) const = default;
};

/// A 32-bit argument by which a kernel on a GPU divides.
struct Divisor {
  uint32_t argument = 0;
  bool isSigned = false;

  bool operator==(const Divisor&) const = default;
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
  /// The code is right only where no two buffer arguments overlap.
  bool needsDistinctBuffers = false;
  /// On a GPU, three kinds of parameter follow the kernel's own: an abi::Image for each of these
  /// arguments, by index, a texture object for each of these uses, and an abi::Reciprocal for each
  /// of these divisors.
  std::vector<uint32_t> passedImages;
  std::vector<TextureUse> textures;
  std::vector<Divisor> divisors;
  /// The code reads abi::Launch::largestOtherObject.
  bool followsPointers = false;
  bool vectorised = false;
  /// What the optimiser did, or why it could not. For the driver's log, never the build log.
  std::vector<std::string> remarks;
};

/// Only a Kernel is visible to the application.
enum class KernelRole { Kernel, Block, Initializer, Finalizer };

struct KernelInfo {
  std::string name;
  KernelRole role = KernelRole::Kernel;
  /// As CL_KERNEL_ATTRIBUTES returns them.
  std::string attributes;
  std::vector<ArgumentInfo> arguments;
  uint32_t argumentBlockSize = 0;
  std::optional<Size3> requiredLocalSize;
  /// Of all its sub-groups but a work-group's last, which may be smaller.
  uint32_t subGroupSize = 1;
  /// The local size must divide the range: OpenCL C 1.x, or -cl-uniform-work-group-size.
  bool uniformGroups = true;
  /// It was compiled with -cl-denorms-are-zero, so it may run with flush-to-zero on.
  bool flushesDenormals = false;
  /// Of the kernel's own `local` variables. They lie at the start of the group's local memory.
  uint64_t localMemorySize = 0;
  uint64_t privateMemorySize = 0;
  bool prints = false;
  /// It can reach a function of device-side enqueue.
  bool enqueues = false;
  std::vector<KernelVersion> versions;
};

/// As CL_PROGRAM_BINARY_TYPE tells them apart. Only an executable has kernels and code.
enum class ProgramKind { Object, Library, Executable };

struct ProgramInfo {
  /// Such as "Cruller 0.1.0, LLVM 22.1.0".
  std::string compiler;
  uint32_t launchVersion = 0;
  Target target;
  ProgramKind kind = ProgramKind::Executable;
  /// It was built with -debug: each CPU kernel has a plain version too.
  bool debug = false;
  /// A hash of the source and its options, so that sources with equal code give unequal binaries
  /// and the cache can remember each one's own.
  std::string sourceHash;
  /// Where a -debug build's debug information says that its source lies.
  std::string sourcePath;
  /// An executable for the CPU exports importTableSymbol, an array of pointers. Before any kernel
  /// runs, the runtime sets element i to the host function that imports[i] names.
  std::vector<std::string> imports;
  /// Records in the printf buffer name their format by its index.
  std::vector<std::string> printfFormats;
  /// Of all variables at program scope in the global address space.
  uint64_t globalVariableSize = 0;
  std::vector<KernelInfo> kernels;
};

/// Absent where `imports` is empty.
inline constexpr char importTableSymbol[] = "__cruller_imports";

} // namespace cruller::binary

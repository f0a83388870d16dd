#include "drivers/cuda/Parameters.h"

#include "drivers/cuda/ImageView.h"
#include "support/Arithmetic.h"

#include <cstring>

namespace cruller::cuda {
namespace {

using binary::ArgumentKind;

template <class T>
T valueOf(const binary::ArgumentInfo& argument, const drivers::Launch& launch) {
  T value;
  std::memcpy(&value, &launch.arguments[argument.offset], sizeof value);
  return value;
}

ImageView& imageOf(const binary::ArgumentInfo& argument, const drivers::Launch& launch) {
  return ImageView::withHandle(valueOf<abi::MemoryArgument>(argument, launch).address);
}

bool areDistinctAndAligned(const binary::KernelInfo& kernel, const drivers::Launch& launch) {
  struct Extent {
    uint64_t start, end;
    bool isConst;
  };
  boost::container::small_vector<Extent, 16> earlier;
  for (const binary::ArgumentInfo& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::Global && argument.kind != ArgumentKind::Constant) continue;
    const auto buffer = valueOf<abi::MemoryArgument>(argument, launch);
    if (buffer.address % abi::memoryAlignment != 0) return false;
    const Extent extent{buffer.address, buffer.address + buffer.size,
                        argument.isConst || argument.kind == ArgumentKind::Constant};
    // The kernel promises that nothing writes what it reads through such a pointer.
    if (buffer.address == 0 || (extent.isConst && argument.isRestrict)) continue;
    for (const Extent& other : earlier)
      if (extent.start < other.end && other.start < extent.end &&
          !(extent.isConst && other.isConst))
        return false;
    earlier.push_back(extent);
  }
  return !launch.hidesOverlaps;
}

} // namespace

bool suits(const binary::KernelInfo& kernel, const drivers::Launch& launch) {
  const binary::KernelVersion& version = kernel.versions[0];
  return (!version.needsDistinctBuffers || areDistinctAndAligned(kernel, launch)) &&
         std::ranges::all_of(version.textures, [&](const binary::TextureUse& use) {
           return imageOf(kernel.arguments[use.image], launch).hasTextures();
         });
}

Parameters::Parameters(const binary::KernelInfo& kernel, const drivers::Launch& launch) {
  const binary::KernelVersion& version = kernel.versions[0];
  // The kernel's own `local` variables are static shared memory, and the arguments' is dynamic.
  const size_t firstDynamic = alignUp(kernel.localMemorySize, abi::memoryAlignment);
  const size_t prefix = version.form == binary::Form::Plain ? abi::gridBytes : 0;
  dynamicBytes_ = prefix + std::max(launch.localMemorySize, firstDynamic) - firstDynamic;

  localOffsets_.reserve(kernel.arguments.size());
  for (const binary::ArgumentInfo& argument : kernel.arguments) {
    if (argument.kind == ArgumentKind::Local)
      add(&localOffsets_.emplace_back(
          prefix + valueOf<abi::MemoryArgument>(argument, launch).address - firstDynamic));
    else if (argument.kind == ArgumentKind::Image)
      add(&imageOf(argument, launch).descriptorAddress());
    else // A MemoryArgument starts with its address, so that is the parameter.
      add(launch.arguments.data() + argument.offset);
  }

  for (uint32_t index : version.passedImages)
    add(&imageOf(kernel.arguments[index], launch).descriptor());
  for (const binary::TextureUse& use : version.textures) {
    uint32_t sampler = use.flags;
    if (use.sampler) sampler &= valueOf<uint64_t>(kernel.arguments[*use.sampler], launch);
    add(&imageOf(kernel.arguments[use.image], launch).texture(sampler));
  }
  reciprocals_.reserve(version.divisors.size());
  for (const binary::Divisor& divisor : version.divisors) {
    const auto bits = valueOf<uint32_t>(kernel.arguments[divisor.argument], launch);
    const bool isNegative = divisor.isSigned && static_cast<int32_t>(bits) < 0;
    add(&reciprocals_.emplace_back(abi::reciprocalOf(std::max(isNegative ? -bits : bits, 1U))));
  }
}

} // namespace cruller::cuda

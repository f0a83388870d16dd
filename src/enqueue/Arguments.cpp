#include "enqueue/Arguments.h"

#include "check/Bindings.h"
#include "support/Arithmetic.h"
#include "support/Error.h"
#include "support/Mappings.h"

namespace cruller::enqueue {

using binary::ArgumentKind;

Objects::Objects(const binary::KernelInfo& kernel, const drivers::Launch& launch)
    : sharesMemory_(launch.sharesMemory) {
  for (const binary::ArgumentInfo& argument : kernel.arguments) {
    if (!argument.isMemory() || argument.kind == ArgumentKind::Local) continue;
    const auto bytes = valueAt<abi::MemoryArgument>(&launch.arguments[argument.offset]);
    const bool isOpaque =
        argument.kind == ArgumentKind::Image || argument.kind == ArgumentKind::Pipe;
    if (bytes.size != 0) objects_.push_back({bytes, isOpaque});
  }
  std::ranges::sort(objects_, std::greater(), [](auto& each) { return each.bytes.size; });
}

const Objects::Object* Objects::find(uint64_t address) const {
  // These go first, since the size of a pointer into shared memory may reach over them.
  for (const Object& object : objects_)
    if (object.isOpaque && object.bytes.address == address) return &object;
  for (const Object& object : objects_)
    if (!object.isOpaque && address - object.bytes.address < object.bytes.size) return &object;
  return findEnding(address);
}

const Objects::Object* Objects::findEnding(uint64_t address) const {
  for (const Object& object : objects_)
    if (!object.isOpaque && address - object.bytes.address == object.bytes.size) return &object;
  return nullptr;
}

void Objects::bind(Command& command, const std::byte* literal, const uint64_t* localSizes,
                   uint64_t localLimit) const {
  const binary::KernelInfo& kernel = *command.kernel;
  command.arguments.resize(kernel.argumentBlockSize);
  auto write = [&](size_t offset, auto value) {
    std::memcpy(&command.arguments[offset], &value, sizeof value);
  };
  std::memcpy(command.arguments.data(), literal, kernel.arguments.front().size);
  command.size += kernel.arguments.front().size;
  command.localMemorySize = kernel.localMemorySize;
  // A pointer into shared virtual memory does not show where its object starts.
  command.hidesOverlaps = sharesMemory_;

  for (const binary::ArgumentInfo& argument : std::span(kernel.arguments).subspan(1)) {
    if (argument.kind == ArgumentKind::Local) {
      const uint64_t size = localSizes ? *localSizes++ : 0;
      const uint64_t offset = alignUp(command.localMemorySize, abi::memoryAlignment);
      require(size != 0, InvalidArgumentSize, "the size of a local argument is 0");
      require(saturatingAdd(offset, size) <= localLimit, OutOfResources,
              "the block needs more than the device's {} bytes of local memory", localLimit);
      write(argument.offset, abi::MemoryArgument{offset, size});
      command.localMemorySize = offset + size;
      continue;
    }
    const auto pointer = valueAt<uint64_t>(literal + argument.capturedAt);
    abi::MemoryArgument object{pointer, 0};
    if (check::enabled() && argument.kind != ArgumentKind::Image &&
        argument.kind != ArgumentKind::Pipe) {
      object = check::capturedObject(pointer);
    } else if (const Object* known = find(pointer)) {
      object = known->bytes;
      // Where one buffer ends and another begins, the pointer may be meant for either.
      if (const Object* ending = findEnding(pointer);
          ending && ending->bytes.address != object.address)
        command.hidesOverlaps = true;
    } else if (pointer != 0) {
      object.size = mostBytesAround(reinterpret_cast<const void*>(pointer));
      command.hidesOverlaps = true;
    }
    write(argument.offset, object);
    write(argument.capturedAt, pointer - object.address);
  }
}

} // namespace cruller::enqueue

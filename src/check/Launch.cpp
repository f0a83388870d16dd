#include "check/Launch.h"

#include <cstring>

namespace cruller::check {
namespace {

using checked::Space;

/// A history that is spread takes 24 bytes for each of a buffer, so only small ones get it.
constexpr uint64_t largestSpreadBuffer = 1 << 20;

constexpr checked::Variable inheritedVariable{.name = "a buffer of the first kernel",
                                              .space = Space::Global,
                                              .origin = checked::lastOrigin,
                                              .isRead = 1,
                                              .isWritten = 1};

void bind(SharedObject& object, Bindings::Binding& binding) {
  const View& view = binding.view;
  object.binding = &binding;
  object.base = reinterpret_cast<std::byte*>(binding.bytes.address);
  object.size = binding.bytes.size;
  object.skew = view.offset;
  object.mayRead = !(view.flags & CL_MEM_WRITE_ONLY);
  object.mayWrite &= !(view.flags & CL_MEM_READ_ONLY);
  if (!view.store->isInitialised) object.shadow = &view.store->shadow[view.offset];
}

} // namespace

Launch::Launch(const checked::Kernel& kernel, std::string name, const abi::Launch& record,
               std::span<const uint32_t> offsets, bool isBlock)
    : kernel(kernel), name(std::move(name)), record(record), groupSize(volume(record.localSize)),
      objects_(kernel.sharedCount) {
  for (size_t index = 0; index < objects_.size(); ++index) {
    const checked::Variable& variable = kernel.variables[index];
    SharedObject& object = objects_[index];
    object.variable = &variable;
    object.base = variable.address;
    object.size = variable.space == Space::Driver ? unboundedSize : variable.size;
    object.mayWrite = variable.space != Space::Constant;
    object.isLocal = variable.space == Space::Local;
    if (index < offsets.size() && variable.space != Space::Driver) {
      abi::MemoryArgument argument;
      std::memcpy(&argument, record.arguments + offsets[index], sizeof argument);
      if (object.isLocal)
        object.size = argument.size;
      else if (isBlock)
        bindCapture(object, argument);
      else
        bindArgument(object, bindings_.arguments[index], argument);
    }
  }
  if (isBlock) inheritBuffers();
  addHistories();
  noteLaunch();
}

void Launch::bindArgument(SharedObject& object, Bindings::Binding& binding,
                          abi::MemoryArgument argument) {
  binding.bytes = argument;
  binding.isImage = object.variable->space == Space::Image;
  if (binding.memory)
    bind(object, binding);
  else if (argument.address != 0 && sharesMemory())
    placeInSharedMemory(object,
                        bindings_.findAllocation(reinterpret_cast<void*>(argument.address)));
}

/// The argument is an image, or comes from capturedObject().
void Launch::bindCapture(SharedObject& object, abi::MemoryArgument argument) {
  for (Bindings::Binding& binding : bindings_.arguments)
    if (binding.memory && binding.bytes.address == argument.address &&
        binding.bytes.size == argument.size)
      return bind(object, binding);
  object.isLost = argument.address != 0 && argument.size == 0;
  if (object.isLost) return;
  object.base = reinterpret_cast<std::byte*>(argument.address);
  object.size = argument.size;
  object.isUnbounded = argument.size == unboundedSize;
}

/// A block may find pointers to any of them in memory.
void Launch::inheritBuffers() {
  for (Bindings::Binding& binding : bindings_.arguments) {
    if (!binding.memory || binding.isImage) continue;
    SharedObject& object = objects_.emplace_back();
    object.variable = &inheritedVariable;
    bind(object, binding);
  }
}

/// Arguments that are views of one store share a history, so that they can race with each other.
void Launch::addHistories() {
  struct Needs {
    Extent extent;
    bool isRead = false;
    bool isWritten = false;
    unsigned spread = 0;
    std::vector<SharedObject*> objects;
  };
  std::map<const void*, Needs> stores;
  for (SharedObject& object : objects_) {
    const checked::Variable& variable = *object.variable;
    if (!object.base || object.isUnbounded || !isGlobal(object)) continue;
    Needs& needs = stores[object.base - object.skew];
    needs.extent.include({object.skew, object.skew + object.size});
    needs.isRead |= variable.isRead && object.mayRead;
    needs.isWritten |= variable.isWritten && object.mayWrite;
    needs.spread = std::max(needs.spread, History::spreadFor(variable.elementSize));
    needs.objects.push_back(&object);
  }
  for (const auto& [start, needs] : stores) {
    if (!needs.isWritten) continue;
    const uint64_t size = needs.extent.end - needs.extent.begin;
    const unsigned spread = size <= largestSpreadBuffer ? needs.spread : 0;
    const uint64_t words = divideUp(size << spread, History::wordSize);
    Cell* cells =
        cells_.emplace_back(makeCells(words * (needs.isRead ? History::cellsPerWord : 1))).get();
    for (SharedObject* object : needs.objects) {
      object->skew -= needs.extent.begin;
      object->history = needs.isRead ? History::within(cells, words) : History{cells};
      object->history.spread = spread;
    }
  }
}

} // namespace cruller::check

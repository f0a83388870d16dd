#include "check/Bounds.h"

#include "check/Hooks.h"
#include "cruller/ImageDescriptor.h"

#include <cmath>

namespace cruller::check {

using checked::Access;
using checked::Object;

namespace {

/// Of several, one that allows all accesses.
Object* findKnownObject(Item& item, const std::byte* address, uint64_t size) {
  for (Object& object : std::span(item.privates, item.privateCount))
    if (holds(object, address, size)) return &object;
  SharedObject* found = nullptr;
  for (SharedObject& object : item.worker->objects)
    if (object.base && !object.isUnbounded && holds(object, address, size) &&
        (!found || !found->mayRead || !found->mayWrite))
      found = &object;
  return found;
}

} // namespace

Object* findObject(Item& item, const std::byte* address, uint64_t size) {
  Object* found = findKnownObject(item, address, size);
  return found || !item.worker->reachesOtherObjects() ? found
                                                      : item.worker->findOtherObject(address);
}

std::nullptr_t suppress(Item& item, Fault fault, const Object* object, const std::byte* address,
                        uint64_t size, Access access) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  const auto base = reinterpret_cast<uintptr_t>(object ? object->base : nullptr);
  if (at != checked::refusedAddress)
    item.worker->reportAccess(fault, {item, object, at - base, size, access});
  return nullptr;
}

void hooks::badSubscript(Item& item, Object* object, const std::byte* address, Access access,
                         uint64_t size, int64_t index, uint64_t count) {
  if (!object) object = findObject(item, address, size);
  if (!object || !holds(*object, address, size))
    suppress(item, Fault::OutOfBounds, object, address, size, access);
  else
    item.worker->reportSubscript(
        {item, object, static_cast<uint64_t>(address - object->base), size, access}, index, count);
}

uint32_t hooks::image(Item& item, Object* object, Access access, uint64_t sampler, double x,
                      double y, double z) {
  // Of OpenCL C's CLK_* flags.
  constexpr uint64_t normalised = 0x1, anyAddressingMode = 0xe;
  if (!object) return 1;
  auto& shared = static_cast<SharedObject&>(*object);
  (access.traits & checked::Writes ? shared.written : shared.read) = {0, object->size};
  if (sampler & anyAddressingMode) return 1;

  const auto& image = *reinterpret_cast<const abi::Image*>(object->base);
  const std::array<int32_t, 3> size{image.width, image.height, image.depth};
  std::array at{x, y, z};
  bool isInside = true;
  for (unsigned d = 0; d < 3; ++d) {
    at[d] = std::floor(sampler & normalised ? float(at[d] * size[d]) : at[d]);
    isInside &= at[d] >= 0 && at[d] < size[d];
  }
  if (!isInside) item.worker->reportImage({item, object, 0, 0, access}, at, size);
  return isInside;
}

void hooks::remember(Item& item, Object* object, const void* pointer) {
  auto [known, isNew] = item.worker->pointers.try_emplace(pointer, object);
  if (known->second != object) known->second = nullptr;
}

Object* hooks::recall(Item& item, const std::byte* pointer, bool mayBeHosts) {
  Worker& worker = *item.worker;
  if (auto known = worker.pointers.find(pointer); known != worker.pointers.end())
    return known->second;
  if (!mayBeHosts) return nullptr;
  if (worker.launch.sharesMemory()) return findObject(item, pointer, 1);
  // The host may hand over a pointer to the system's memory without a word to the driver. One into
  // a buffer, or to its end, is from an earlier kernel, and need not be meant for that buffer.
  return findKnownObject(item, pointer, 0) ? nullptr : worker.findOtherObject(pointer);
}

uint32_t hooks::spaceOf(Item& item, Object* object, const std::byte* pointer) {
  using enum checked::Space;
  if (!object) object = findObject(item, pointer, 1);
  const checked::Space space = object ? object->variable->space : Global;
  return static_cast<uint32_t>(space == Private || space == Local ? space : Global);
}

} // namespace cruller::check

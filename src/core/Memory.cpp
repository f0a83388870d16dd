#include "core/Memory.h"

#include "check/Host.h"
#include "check/Quarantine.h"
#include "support/Log.h"

#include <algorithm>
#include <cstring>

namespace cruller::core {

Memory::Memory(Context& context, MemoryRequest request, size_t size)
    : context_(context), request_(std::move(request)), size_(size),
      ownStore_(std::in_place, context, size, hostPointer()), store_(*ownStore_) {
  CRULLER_LOG(Info, Memory, "{} holds {} bytes{}", static_cast<void*>(handle()), size,
              hostPointer() ? " of the application's" : "");
  if (check::enabled()) check::storeCreated(this, size, flags());
}

Memory::Memory(Memory& parent, MemoryRequest request, ByteRange part)
    : context_(parent.context_), parent_(parent), request_(std::move(request)),
      offset_(parent.offset_ + part.offset), size_(part.size), store_(parent.store_) {
  if (check::enabled()) check::viewCreated(this, &parent, offset_, flags());
}

Memory::~Memory() {
  CRULLER_LOG(Info, Memory, "{} is destroyed", static_cast<void*>(handle()));
  if (check::enabled()) check::destroyed(this);
  *weak_ = nullptr;
  destructorCallbacks_.run();
}

void Memory::operator delete(void* storage) {
  check::enabled() ? check::quarantine(storage) : ::operator delete(storage);
}

void* Memory::hostPointer() const {
  if (!(flags() & CL_MEM_USE_HOST_PTR)) return nullptr;
  return parent_ ? hostAddress() : request_.hostPointer;
}

void Memory::addMapping(const Mapping& mapping) {
  std::lock_guard lock(mutex_);
  mappings_.push_back(mapping);
  if (check::enabled())
    check::mapped(this, mapping.pointer,
                  {{mapping.range.offset, mapping.range.end()}, mapping.writes});
}

std::optional<Memory::Mapping> Memory::removeMapping(void* pointer) {
  std::lock_guard lock(mutex_);
  auto found = std::ranges::find(mappings_, pointer, &Mapping::pointer);
  if (found == mappings_.end()) return std::nullopt;
  Mapping mapping = *found;
  mappings_.erase(found);
  if (check::enabled()) check::unmapped(this, pointer);
  return mapping;
}

cl_uint Memory::mapCount() const {
  std::lock_guard lock(mutex_);
  return mappings_.size();
}

void Memory::copyInitialContents(size_t size) {
  if (!(flags() & CL_MEM_COPY_HOST_PTR)) return;
  acquire(nullptr, {0, size_}, Access::Overwrite);
  if (!context_->sharesHostMemory()) {
    std::memcpy(hostAddress(), request_.hostPointer, size);
    return;
  }
  // The device has several threads to do it with.
  context_->devices().front()->driver().createStream()->copy(
      {address(nullptr), true}, {reinterpret_cast<uint64_t>(request_.hostPointer), true},
      {size, 1, 1});
}

Buffer::Buffer(Context& context, const MemoryRequest& request, size_t size)
    : Memory(context, request, size) {
  copyInitialContents(size);
}

} // namespace cruller::core

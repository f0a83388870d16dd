// Memory objects: each is a view of a data store.
#pragma once

#include "core/DataStore.h"

#include <optional>

namespace cruller::core {

/// How the application asked for a memory object.
struct MemoryRequest {
  /// With what a view inherits from its parent.
  cl_mem_flags flags = 0;
  /// The list as given, with its terminator; or empty.
  std::vector<cl_mem_properties> properties;
  /// For CL_MEM_USE_HOST_PTR and CL_MEM_COPY_HOST_PTR.
  void* hostPointer = nullptr;
};

class Memory : public Object<_cl_mem> {
public:
  /// Outlives its memory object, and then points to nothing. Kernel arguments hold these, since
  /// they must not keep an object alive.
  using Weak = std::shared_ptr<const std::atomic<Memory*>>;

  struct Mapping {
    void* pointer = nullptr;
    ByteRange range;
    bool writes = false;
  };

  ~Memory() override;
  static void operator delete(void* storage);

  virtual cl_mem_object_type type() const = 0;
  bool isBuffer() const { return type() == CL_MEM_OBJECT_BUFFER; }
  bool isPipe() const { return type() == CL_MEM_OBJECT_PIPE; }
  Context& context() const { return *context_; }
  cl_mem_flags flags() const { return request_.flags; }
  std::span<const cl_mem_properties> properties() const { return request_.properties; }
  size_t size() const { return size_; }
  /// The application's memory under CL_MEM_USE_HOST_PTR, or else null.
  void* hostPointer() const;
  /// The object that this one is a view of, or null.
  Memory* parent() const { return parent_.get(); }
  /// Within the data store.
  size_t offset() const { return offset_; }
  bool sharesStoreWith(const Memory& other) const { return &store_ == &other.store_; }
  bool liesInSharedMemory() const { return store_.isShared(); }
  Weak weak() const { return weak_; }

  /// As those of DataStore, with offsets counted from this object's first byte.
  uint64_t address(Device* device) const { return store_.address(device) + offset_; }
  void acquire(Device* device, ByteRange range, Access access) const {
    store_.acquire(device, {offset_ + range.offset, range.size}, access);
  }
  std::byte* hostAddress() const { return reinterpret_cast<std::byte*>(address(nullptr)); }

  void addMapping(const Mapping& mapping);
  /// Nothing if no mapping has this pointer.
  std::optional<Mapping> removeMapping(void* pointer);
  cl_uint mapCount() const;

  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }

protected:
  /// With a data store of its own.
  Memory(Context& context, MemoryRequest request, size_t size);
  /// A view of a part of `parent`.
  Memory(Memory& parent, MemoryRequest request, ByteRange part);

  /// Takes in so many bytes, if CL_MEM_COPY_HOST_PTR asks for that.
  void copyInitialContents(size_t size);

private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  MemoryRequest request_;
  const size_t offset_ = 0;
  const size_t size_;
  std::optional<DataStore> ownStore_;
  DataStore& store_;
  std::shared_ptr<std::atomic<Memory*>> weak_ = std::make_shared<std::atomic<Memory*>>(this);
  DestructorCallbacks destructorCallbacks_;

  mutable std::mutex mutex_;
  std::vector<Mapping> mappings_;
};

class Buffer final : public Memory {
public:
  Buffer(Context& context, const MemoryRequest& request, size_t size);
  /// A sub-buffer.
  Buffer(Buffer& parent, MemoryRequest request, ByteRange part)
      : Memory(parent, std::move(request), part) {}

  cl_mem_object_type type() const override { return CL_MEM_OBJECT_BUFFER; }
};

} // namespace cruller::core

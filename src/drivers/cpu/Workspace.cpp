#include "drivers/cpu/Workspace.h"

#include "support/Arithmetic.h"
#include "support/Error.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace cruller::cpu {
namespace {

constexpr size_t guardSize = size_t{64} << 10;

/// Around local and scratch memory. callOnStack knows this number too.
constexpr size_t margin = 4096;
static_assert(margin >= abi::memoryMargin);

constinit thread_local Workspace* threadWorkspace = nullptr;

/// Calls function(launch, local, scratch, first, count) on the stack that ends a margin below
/// `local`. The frame pointer leads debuggers and profilers back to the thread's own stack.
[[gnu::naked]] void callOnStack(const abi::Launch* /*launch*/, std::byte* /*local*/,
                                std::byte* /*scratch*/, uint64_t /*first*/, uint64_t /*count*/,
                                abi::GroupFunction* /*function*/) {
  asm(R"(push %rbp
         .cfi_def_cfa_offset 16
         .cfi_offset %rbp, -16
         mov %rsp, %rbp
         .cfi_def_cfa_register %rbp
         lea -4096(%rsi), %rsp
         call *%r9
         leave
         .cfi_def_cfa %rsp, 8
         ret)");
}

} // namespace

Workspace& Workspace::current() {
  if (!threadWorkspace) [[unlikely]] {
    // Not a thread_local object: exit() would destroy that before the application's own
    // destructors, which may still run kernels.
    static const pthread_key_t key = [] {
      pthread_key_t created{};
      pthread_key_create(&created, [](void*) { delete std::exchange(threadWorkspace, nullptr); });
      return created;
    }();
    threadWorkspace = new Workspace;
    pthread_setspecific(key, threadWorkspace);
  }
  return *threadWorkspace;
}

Workspace::~Workspace() {
  if (mapping_) munmap(mapping_, mappingSize_);
}

void Workspace::reserve(const Needs& needs) {
  if (needs.stack <= sizes_.stack && needs.local <= sizes_.local && needs.scratch <= sizes_.scratch)
    return;

  // Pages cost nothing until they are touched, so steps are large and few.
  auto grown = [](size_t have, size_t need) { return std::max(have, alignUp(need + 1, 1 << 20)); };
  Needs sizes{grown(sizes_.stack, needs.stack), grown(sizes_.local, needs.local),
              grown(sizes_.scratch, needs.scratch)};
  size_t usable = sizes.stack + sizes.local + sizes.scratch + 3 * margin;
  size_t size = usable + 2 * guardSize;
  auto* mapping = static_cast<std::byte*>(mmap(
      nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
  if (mapping == MAP_FAILED || mprotect(mapping + guardSize, usable, PROT_READ | PROT_WRITE) != 0) {
    if (mapping != MAP_FAILED) munmap(mapping, size);
    fail(CL_OUT_OF_RESOURCES, "cannot allocate {} bytes of private and local memory", usable);
  }
  if (mapping_) munmap(mapping_, mappingSize_);
  mapping_ = mapping;
  mappingSize_ = size;
  sizes_ = sizes;
}

void Workspace::run(abi::GroupFunction* function, const abi::Launch& launch, uint64_t first,
                    uint64_t count) const {
  std::byte* local = mapping_ + guardSize + sizes_.stack + margin;
  callOnStack(&launch, local, local + sizes_.local + margin, first, count, function);
}

} // namespace cruller::cpu

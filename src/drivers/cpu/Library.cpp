#include "drivers/cpu/Library.h"

#include "support/Error.h"
#include "support/Fork.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/select.h>
#include <sys/stat.h>

#include <atomic>

namespace cruller::cpu {
namespace {

constexpr int openFlags = RTLD_NOW | RTLD_LOCAL;

/// A debugger that attaches can read a library in memory only while its descriptor is open. But
/// descriptors are scarce, and an application may hold thousands of programs.
constexpr unsigned mostDescriptors = 64;
std::atomic<unsigned> descriptorsHeld = 0;

/// A debugger would take /proc/self for itself, and /proc may count ids otherwise than getpid.
std::string folderOf(const Descriptor& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path folder = "/proc" / fs::read_symlink("/proc/self", error) / "fd/";
  // That of the process is empty once its main thread has ended.
  if (fs::exists(folder / std::to_string(file.get()), error)) return folder;
  return "/proc" / fs::read_symlink("/proc/thread-self", error) / "fd/";
}

/// dlopen takes a name that it knows for the library that it has. Descriptor numbers come round
/// again, so each load spells its path in a way of its own.
std::string uniquePath(const Descriptor& file) {
  static std::atomic<uint64_t> loads = 0;
  std::string path = folderOf(file);
  for (uint64_t bits = loads++; bits != 0; bits >>= 1) path += bits & 1 ? "./" : "/";
  return path + std::to_string(file.get());
}

std::pair<dev_t, ino_t> identityOf(const Descriptor& file) {
  struct stat status{};
  fstat(file.get(), &status);
  return {status.st_dev, status.st_ino};
}

} // namespace

Library::~Library() {
  const NoFork noFork;
  if (handle_) dlclose(handle_);
  if (!memory_) return;
  --descriptorsHeld;
  // A daemon closes all descriptors, and the number may be that of one of its files by now.
  if (identityOf(memory_) != identity_) memory_.release();
}

bool Library::open(const std::string& path, bool alone) {
  static std::mutex mutex;
  const ProcessLock lock(mutex);
  if (void* loaded = alone ? dlopen(path.c_str(), openFlags | RTLD_NOLOAD) : nullptr)
    dlclose(loaded);
  else
    handle_ = dlopen(path.c_str(), openFlags);
  return handle_ != nullptr;
}

void Library::openInMemory(std::string_view file) {
  Descriptor memory = memoryFile("cruller-kernels", file);
  const bool keep = descriptorsHeld < mostDescriptors;
  // The path will outlive the descriptor, and had better lead nowhere than to the next one opened.
  if (Descriptor high{keep ? -1 : fcntl(memory.get(), F_DUPFD_CLOEXEC, FD_SETSIZE - 16)})
    memory = std::move(high);

  // The dynamic loader has locks that the child of a fork would find held.
  const NoFork noFork;
  handle_ = dlopen(uniquePath(memory).c_str(), openFlags);
  if (!handle_) fail(CL_OUT_OF_RESOURCES, "cannot load the program's code: {}", dlerror());
  if (!keep) return;
  memory_ = std::move(memory);
  identity_ = identityOf(memory_);
  ++descriptorsHeld;
}

void* Library::address(const std::string& symbol) const {
  void* found = dlsym(handle_, symbol.c_str());
  require(found, CL_INVALID_BINARY, "the program's code lacks the symbol {}", symbol);
  return found;
}

} // namespace cruller::cpu

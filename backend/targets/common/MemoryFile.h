#pragma once

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/mman.h>

namespace cruller::targets {

/// For tools that work only on files. It needs no writable directory, and leaves nothing behind.
class MemoryFile {
public:
  explicit MemoryFile(llvm::StringRef content = {})
      : descriptor_(memfd_create("cruller", MFD_CLOEXEC)), stream_(descriptor_, true, true),
        path_("/proc/self/fd/" + std::to_string(descriptor_)) {
    stream_ << content;
  }

  int descriptor() const { return descriptor_; }
  const char* path() const { return path_.c_str(); }
  std::string read() const {
    return cantFail(errorOrToExpected(llvm::MemoryBuffer::getFile(path_)))->getBuffer().str();
  }

private:
  int descriptor_;
  llvm::raw_fd_ostream stream_;
  std::string path_;
};

} // namespace cruller::targets

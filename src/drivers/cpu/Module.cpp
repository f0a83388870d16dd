#include "drivers/cpu/Module.h"

#include "debug/SavedFiles.h"
#include "hostlib/Imports.h"
#include "support/Error.h"
#include "support/Files.h"

#include <dlfcn.h>
#include <unistd.h>

namespace cruller::cpu {

class Module::Library {
public:
  ~Library() {
    if (handle_) dlclose(handle_);
  }

  /// False where the file cannot be loaded, as from a noexec folder.
  bool open(const std::string& path) {
    handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    return handle_ != nullptr;
  }

  void openInMemory(std::string_view file) {
    descriptor_ = memoryFile("cruller-kernels", file);
    // A debugger would take /proc/self for itself. dlopen knows a library by its name, so the
    // descriptor stays open, and its number taken, for as long as the code is loaded.
    if (!open(fmt::format("/proc/{}/fd/{}", getpid(), descriptor_.get())))
      fail(CL_OUT_OF_RESOURCES, "cannot load the program's code: {}", dlerror());
  }

  template <class T>
  T* find(const std::string& symbol) const {
    void* address = dlsym(handle_, symbol.c_str());
    require(address, CL_INVALID_BINARY, "the program's code lacks the symbol {}", symbol);
    return reinterpret_cast<T*>(address);
  }

private:
  void* handle_ = nullptr;
  Descriptor descriptor_;
};

Module::Module(std::shared_ptr<const binary::Binary> binary, bool debugging)
    : binary_(std::move(binary)), library_(std::make_unique<Library>()) {
  const binary::ProgramInfo& program = binary_->info();
  std::optional<std::string> path;
  // A file that is already loaded would share its program-scope variables with this program.
  if (program.debug && debugging) path = debug::saveCode(*binary_);
  if (path && program.globalVariableSize != 0) {
    if (void* loaded = dlopen(path->c_str(), RTLD_NOW | RTLD_NOLOAD)) {
      dlclose(loaded);
      path.reset();
    }
  }
  if (!path || !library_->open(*path)) library_->openInMemory(binary_->file());

  if (!program.imports.empty()) {
    void** slot = library_->find<void*>(binary::importTableSymbol);
    for (const std::string& name : program.imports) {
      void* address = hostlib::findImport(name);
      require(address, CL_INVALID_BINARY, "the program's code needs the unknown function {}", name);
      *slot++ = address;
    }
  }

  for (const binary::KernelInfo& kernel : program.kernels) {
    auto version = [&](binary::Form form) {
      auto found = std::ranges::find(kernel.versions, form, &binary::KernelVersion::form);
      return found == kernel.versions.end() ? nullptr : &*found;
    };
    const binary::KernelVersion* fast = version(binary::Form::Fast);
    const binary::KernelVersion* plain = debugging ? version(binary::Form::Plain) : nullptr;
    require(fast, CL_INVALID_BINARY, "the kernel {} has no code", kernel.name);
    functions_.emplace_back(kernel, *fast, library_->find<abi::GroupFunction>(fast->symbol),
                            plain ? library_->find<abi::PlainKernel>(plain->symbol) : nullptr);
  }
}

Module::~Module() = default;

} // namespace cruller::cpu

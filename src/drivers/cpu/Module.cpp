#include "drivers/cpu/Module.h"

#include "check/Imports.h"
#include "debug/SavedFiles.h"
#include "enqueue/Imports.h"
#include "hostlib/Imports.h"
#include "support/Error.h"
#include "support/Settings.h"

#include <cstdlib>

namespace cruller::cpu {
namespace {

/// Code is not always loaded from the cache: a file can be damaged, or vanish from a network
/// folder, while it runs.
bool isProfiled() {
  // perf exports this variable to the programs that it starts.
  return settings().codeFiles == Switch::Auto ? secure_getenv("PERF_BUILDID_DIR") != nullptr
                                              : settings().codeFiles == Switch::On;
}

} // namespace

Module::Module(std::shared_ptr<const binary::Binary> binary, bool debugging)
    : binary_(std::move(binary)) {
  const binary::ProgramInfo& program = binary_->info();
  const auto path =
      (program.debug && debugging) || isProfiled() ? debug::saveCode(*binary_) : std::nullopt;
  if (!path || !library_.open(*path, /*alone=*/program.globalVariableSize != 0))
    library_.openInMemory(binary_->file());

  if (!program.imports.empty()) {
    void** slot = library_.find<void*>(binary::importTableSymbol);
    for (const std::string& name : program.imports) {
      void* address = hostlib::findImport(name);
      if (!address) address = enqueue::findImport(name);
      if (!address) address = check::findImport(name);
      require(address, CL_INVALID_BINARY, "the program's code needs the unknown function {}", name);
      *slot++ = address;
    }
  }

  for (const binary::KernelInfo& kernel : program.kernels) {
    auto version = [&](binary::Form form) {
      auto found = std::ranges::find(kernel.versions, form, &binary::KernelVersion::form);
      return found == kernel.versions.end() ? nullptr : &*found;
    };
    if (const binary::KernelVersion* checked = version(binary::Form::Checked)) {
      functions_.emplace_back(kernel, *checked,
                              *library_.find<abi::checked::Kernel>(checked->symbol));
      continue;
    }
    const binary::KernelVersion* fast = version(binary::Form::Fast);
    const binary::KernelVersion* plain = debugging ? version(binary::Form::Plain) : nullptr;
    require(fast, CL_INVALID_BINARY, "the kernel {} has no code", kernel.name);
    functions_.emplace_back(kernel, *fast, library_.find<abi::GroupFunction>(fast->symbol),
                            plain ? library_.find<abi::PlainKernel>(plain->symbol) : nullptr);
  }
}

} // namespace cruller::cpu

// What the compiler hands to a target's back end.
#pragma once

#include "binary/Metadata.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace cruller::targets {

/// Called with the module after each named stage, and with its machine where code generation comes
/// next. Throws to end the build, as it does once an error has been reported to the context.
using Checkpoint =
    llvm::function_ref<void(llvm::StringRef stage, llvm::Module&, llvm::TargetMachine*)>;

struct Job {
  /// For spir64: a whole program with its built-ins, in which only kernels are external.
  llvm::Module& module;
  /// Its i-th kernel describes the module's. The back end adds versions, sizes and imports.
  binary::ProgramInfo& info;
  /// The optimiser's remarks name source lines.
  bool explain = false;
  /// Optimised code keeps its line table.
  bool lineTables = false;
  /// As in binary::CompileRequest.
  bool general = false;
  /// False under -cl-opt-disable.
  bool vectorizes = true;
  Checkpoint checkpoint;
  /// How many the build may keep busy.
  unsigned threads = 1;
};

} // namespace cruller::targets

// What sub-groups and work-group collectives need on every target and in every form.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/IRBuilder.h>

namespace cruller::passes {

/// Takes a program with its built-ins linked in. Leaves each kernel its subGroupSize, the
/// collectives a `local` variable, and loops that keep their sub-groups converged. For a GPU it
/// lowers SubGroupSize.
void prepareSubGroups(llvm::Module& module, binary::ProgramInfo& info);

llvm::Value* emitLocalLinearId(llvm::IRBuilderBase& builder);

/// Computes SubGroupSize from SubGroupId.
void lowerSubGroupSize(llvm::Function& function);

/// Computes SubGroupSize, SubGroupId and SubGroupLocalId from the local ids and MaxSubGroupSize.
void lowerSubGroupIds(llvm::Function& function);

} // namespace cruller::passes

// Takes one region of a kernel that can tell its sub-groups apart. Leaves versions of it in which
// each row of a tile is one sub-group.
#pragma once

#include "targets/cpu/fast/RegionCode.h"

namespace cruller::cpu {

bool seesSubGroups(const llvm::Function& kernel);
bool hasSubGroupBarriers(const llvm::Function& function);

/// Masks tell which lanes are active, so nothing need compute the members of a meeting.
void dropMembers(llvm::Function& kernel);

/// Those in which a sub-group must let the others run.
llvm::SmallVector<llvm::Loop*> loopsThatMayWait(const llvm::LoopInfo& loops);

/// Consumes the region.
RegionCode compileForSubGroups(llvm::Function& region, passes::Optimizer& optimizer,
                               vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits,
                               Storage& storage);

} // namespace cruller::cpu

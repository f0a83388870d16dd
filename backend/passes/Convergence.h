// Which work-items of a sub-group are active together. Those that part at a branch meet again where
// the paths join, and none starts the next round of a loop before all have finished this one.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace cruller::passes {

/// Takes functions as they were written. Leaves each loop that holds a meeting with a single latch,
/// which calls Converge. Work-items that leave the loop after a meeting pass it too: LLVM would
/// take `vote(); break;` to lie behind the loop, where those of all rounds have come together.
void keepLoopsConverged(llvm::Module& module);

/// For forms that run one work-item at a time. Of the meetings at which the work-items of a
/// sub-group wait, that with the lowest position takes place.
///
/// Maps each meeting to its position, and each call that leads to some to the amount that it adds
/// to theirs.
llvm::MapVector<llvm::CallInst*, uint64_t> meetingPositions(llvm::Module& module);
/// Only those that this function can reach.
llvm::MapVector<llvm::CallInst*, uint64_t> meetingPositions(llvm::Function& function);

} // namespace cruller::passes

// Finds loops that may wait for another work-item. OpenCL promises them no progress, but they work
// where work-items run one after another, and lanes in lockstep would wait for ever.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace cruller::vectorizer {

/// The access with which the loop polls, if any.
const llvm::Instruction* findSpinLock(const llvm::Loop& loop);

} // namespace cruller::vectorizer

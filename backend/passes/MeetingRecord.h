// How a call to a meeting primitive looks as an abi::Meeting.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cruller::passes {

/// Writes the kind and the operands into the record.
void storeMeeting(llvm::IRBuilderBase& builder, llvm::CallInst& call, llvm::Value* record);

/// The call's result, which must not be void, once the meeting has taken place.
llvm::Value* loadMeetingResult(llvm::IRBuilderBase& builder, llvm::CallInst& call,
                               llvm::Value* record);

} // namespace cruller::passes

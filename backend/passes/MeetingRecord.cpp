#include "passes/MeetingRecord.h"

#include "cruller/Meeting.h"
#include "passes/Fields.h"
#include "passes/Primitives.h"

using namespace llvm;

namespace cruller::passes {

using abi::Meeting;

void storeMeeting(IRBuilderBase& builder, CallInst& call, Value* record) {
  auto store = [&](size_t offset, Value* value) {
    builder.CreateStore(builder.CreateZExt(value, builder.getInt64Ty()),
                        fieldAt(builder, record, offset));
  };
  const bool shuffles = isShuffle(primitiveOf(&call)), hasResult = !call.getType()->isVoidTy();
  const Meeting::Kind kind = shuffles    ? Meeting::Kind::Shuffle
                             : hasResult ? Meeting::Kind::Ballot
                                         : Meeting::Kind::Wait;
  store(offsetof(Meeting, kind), builder.getInt64(static_cast<uint64_t>(kind)));
  if (hasResult)
    store(offsetof(Meeting, value), call.arg_empty() ? builder.getTrue() : call.getArgOperand(1));
  if (shuffles) store(offsetof(Meeting, lane), call.getArgOperand(2));
}

Value* loadMeetingResult(IRBuilderBase& builder, CallInst& call, Value* record) {
  return loadField(builder, call.getType(), record, offsetof(Meeting, value));
}

} // namespace cruller::passes

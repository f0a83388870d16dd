#include "checker/Meetings.h"

#include "cruller/Meeting.h"
#include "passes/Convergence.h"
#include "passes/MeetingRecord.h"
#include "passes/Primitives.h"

using namespace llvm;

namespace cruller::checker {

using abi::Meeting;

Meetings::Meetings(Emitter& emitter)
    : emitter_(emitter), positions_(passes::meetingPositions(emitter.entry)) {}

void Meetings::check(CallInst& call) {
  IRBuilder<>& builder = emitter_.builder;
  Shadows& shadows = emitter_.shadows;
  const std::optional<passes::Primitive> primitive = passes::primitiveOf(&call);
  if (!record_)
    record_ = emitter_.allocate(ArrayType::get(builder.getInt64Ty(), sizeof(Meeting) / 8));
  emitter_.tables.hasBarriers = true;

  builder.CreateStore(builder.getInt64(positions_.lookup(&call)),
                      fieldAt(builder, record_, offsetof(Meeting, position)));
  passes::storeMeeting(builder, call, record_);
  Value* bits = fieldAt(builder, record_, offsetof(Meeting, shadow));
  Value* origin = fieldAt(builder, record_, offsetof(Meeting, origin));
  if (passes::isShuffle(primitive)) {
    emitter_.require(call, call.getArgOperand(2), checked::Sink::Address);
    const Shadow shadow = shadows.of(call.getArgOperand(1));
    builder.CreateStore(shadow.bits, bits);
    builder.CreateStore(shadow.origin, origin);
  } else if (primitive == passes::Primitive::Ballot) {
    emitter_.require(call, call.getArgOperand(1), checked::Sink::Branch);
  }

  Value* none = builder.getInt32(0);
  emitter_.hook("meet",
                {emitter_.site(call), record_, call.arg_empty() ? none : call.getArgOperand(0),
                 primitive == passes::Primitive::SubGroupBarrier ? call.getArgOperand(1) : none});
  emitter_.remove(call);
  if (call.use_empty()) return;
  Value* result = passes::loadMeetingResult(builder, call, record_);
  if (passes::isShuffle(primitive))
    shadows.set(result, {builder.CreateLoad(call.getType(), bits),
                         builder.CreateLoad(builder.getInt8Ty(), origin)});
  call.replaceAllUsesWith(result);
}

} // namespace cruller::checker

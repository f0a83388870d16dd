#include "targets/cpu/plain/PlainPrimitives.h"

#include "cruller/PlainForm.h"
#include "passes/Convergence.h"
#include "passes/Fields.h"
#include "passes/LaunchFields.h"
#include "passes/MeetingRecord.h"
#include "passes/SubGroups.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

using abi::Launch;
using abi::PlainState;
using abi::WorkItem;
using passes::loadField;
using passes::Primitive;

/// Whether a loop around this instruction could wait for another work-item.
bool mayPoll(const Instruction& instruction) {
  if (instruction.use_empty()) return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() && load->getPointerAddressSpace() != passes::Private;
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

} // namespace

PlainPrimitives::PlainPrimitives(Module& module)
    : module_(module), pointer_(PointerType::get(module.getContext(), 0)),
      state_(makeVariable(pointer_, "__cruller_state")),
      returnSite_(makeVariable(pointer_, "__cruller_return_site")) {}

GlobalVariable& PlainPrimitives::makeVariable(Type* type, StringRef name) {
  auto* variable = new GlobalVariable(module_, type, false, GlobalValue::InternalLinkage,
                                      Constant::getNullValue(type), name);
  // `local` arrays lie in .bss, which follows.
  variable->setSection(".data");
  return *variable;
}

Constant* PlainPrimitives::text(StringRef text) {
  Constant*& known = texts_[text];
  if (!known) known = IRBuilder<>(module_.getContext()).CreateGlobalString(text, "", 0, &module_);
  return known;
}

Value* PlainPrimitives::statePointer(IRBuilderBase& builder, size_t offset) {
  return loadField(builder, pointer_, builder.CreateLoad(pointer_, &state_), offset);
}

Value* PlainPrimitives::valueOf(IRBuilderBase& builder, Instruction& call, Primitive primitive) {
  auto element = [&](Value* record, size_t offset) {
    return loadField(builder, call.getType(), record, offset + passes::offsetOfDimension(call));
  };
  if (const std::optional<size_t> offset = passes::launchFieldOf(primitive))
    return element(statePointer(builder, offsetof(PlainState, launch)), *offset);
  auto item = [&] { return statePointer(builder, offsetof(PlainState, running)); };
  switch (primitive) {
  case Primitive::GlobalId: return element(item(), offsetof(WorkItem, globalId));
  case Primitive::LocalId: return element(item(), offsetof(WorkItem, localId));
  case Primitive::GroupId: return element(item(), offsetof(WorkItem, groupId));
  case Primitive::LocalSize:
    return element(builder.CreateLoad(pointer_, &state_), offsetof(PlainState, localSize));
  case Primitive::LocalMemory: return localMemory(builder);
  case Primitive::MaxSubGroupSize:
    return element(statePointer(builder, offsetof(PlainState, kernel)),
                   offsetof(abi::PlainKernel, subGroupSize));
  default: llvm_unreachable("a primitive without a value");
  }
}

Value* PlainPrimitives::localMemory(IRBuilderBase& builder) {
  return loadField(builder, builder.getPtrTy(passes::Local), builder.CreateLoad(pointer_, &state_),
                   offsetof(PlainState, localMemory));
}

Value* PlainPrimitives::argumentBlock(IRBuilderBase& builder) {
  return loadField(builder, pointer_, statePointer(builder, offsetof(PlainState, launch)),
                   offsetof(Launch, arguments));
}

void PlainPrimitives::callDriver(IRBuilderBase& builder, size_t offset, Value* site) {
  size_t count = site ? 1 : 0;
  Type* parameter = pointer_;
  builder.CreateCall(FunctionType::get(builder.getVoidTy(), ArrayRef(&parameter, count), false),
                     statePointer(builder, offset), ArrayRef(&site, count));
}

/// lldb steps over a straight run of code by a breakpoint at its end, where it would take the first
/// work-item that comes for its own. A call that stands alone between two jumps it follows instead,
/// and then compares frames.
void PlainPrimitives::callInTurn(IRBuilderBase& builder, size_t first, size_t second, Value* site) {
  std::string code = formatv("mov %r13, %rdi; jmp 1f; 1: call *{0}(%r12); jmp 2f; "
                             "2: call *{1}(%r12); jmp 3f; 3:",
                             first, second);
  std::string constraints = "{r12},{r13},~{memory},~{flags},~{rax},~{rcx},~{rdx},~{rsi},~{rdi}";
  for (auto [file, low, high] : {std::tuple{"r", 8, 11}, {"xmm", 0, 31}, {"k", 0, 7}})
    for (int number = low; number <= high; ++number)
      constraints += ",~{" + (file + std::to_string(number)) + "}";
  auto* type = FunctionType::get(builder.getVoidTy(), {pointer_, pointer_}, false);
  builder.CreateCall(
      InlineAsm::get(type, code, constraints, /*hasSideEffects=*/true, /*isAlignStack=*/true),
      {builder.CreateLoad(pointer_, &state_), site});
  builder.GetInsertBlock()->getParent()->addFnAttr(Attribute::NoRedZone);
}

/// Each call makes a new abi::Site, since the driver tells barriers apart by its address.
Constant* PlainPrimitives::siteOf(const Instruction& instruction) {
  SmallString<128> path("?");
  uint64_t line = 0;
  if (const DILocation* location = instruction.getDebugLoc()) {
    path = location->getFilename();
    sys::path::make_absolute(location->getDirectory(), path);
    line = location->getLine();
  }
  Constant* site = ConstantStruct::getAnon(
      {text(path), ConstantInt::get(Type::getInt64Ty(module_.getContext()), line)});
  return new GlobalVariable(module_, site->getType(), true, GlobalValue::PrivateLinkage, site);
}

void PlainPrimitives::recordReturns(Function& kernel) {
  auto record = [&](Instruction* exit) {
    IRBuilder<>(exit).CreateStore(siteOf(*exit), &returnSite_);
  };
  for (BasicBlock& block : kernel) {
    if (!isa<ReturnInst>(block.getTerminator())) continue;
    // Clang sends all `return` statements to one block, which bears the closing brace's line.
    if (block.size() == 1 && !block.isEntryBlock())
      for (BasicBlock* from : predecessors(&block)) record(from->getTerminator());
    else
      record(block.getTerminator());
  }
}

void PlainPrimitives::finish(IRBuilderBase& builder, bool returnsRecorded) {
  Value* site = ConstantPointerNull::get(pointer_);
  if (returnsRecorded) site = builder.CreateLoad(pointer_, &returnSite_);
  callDriver(builder, offsetof(PlainState, finish), site);
  builder.CreateRetVoid();
}

/// Each call on the way to a meeting adds its share to the position, for as long as it lasts.
void PlainPrimitives::lowerMeetings() {
  static_assert(offsetof(abi::Meeting, position) == 0);
  for (auto [call, share] : passes::meetingPositions(module_)) {
    IRBuilder<> builder(call);
    auto record = [&] { return statePointer(builder, offsetof(PlainState, meeting)); };
    auto advance = [&](uint64_t amount) {
      Value* position = record();
      Value* old = builder.CreateLoad(builder.getInt64Ty(), position);
      builder.CreateStore(builder.CreateAdd(old, builder.getInt64(amount)), position);
    };
    advance(share);
    builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    if (passes::primitiveOf(call)) {
      passes::storeMeeting(builder, *call, record());
      callInTurn(builder, offsetof(PlainState, meet), offsetof(PlainState, leaveMeeting),
                 ConstantPointerNull::get(pointer_));
      if (!call->use_empty())
        call->replaceAllUsesWith(passes::loadMeetingResult(builder, *call, record()));
      call->eraseFromParent();
    }
    advance(-share);
  }
}

void PlainPrimitives::lowerAll() {
  lowerMeetings();
  for (Function& function : module_) passes::lowerSubGroupIds(function);
  for (Function& function : module_)
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      std::optional<Primitive> primitive = passes::primitiveOf(&instruction);
      if (!primitive && !mayPoll(instruction)) continue;
      IRBuilder<> builder(&instruction);
      if (!primitive) {
        callDriver(builder, offsetof(PlainState, poll));
        continue;
      }
      if (primitive == Primitive::Barrier)
        callInTurn(builder, offsetof(PlainState, barrier), offsetof(PlainState, leaveBarrier),
                   siteOf(instruction));
      else
        instruction.replaceAllUsesWith(valueOf(builder, instruction, *primitive));
      instruction.eraseFromParent();
    }
  for (Function& function : make_early_inc_range(module_))
    if (passes::primitiveOf(function)) function.eraseFromParent();
}

} // namespace cruller::cpu

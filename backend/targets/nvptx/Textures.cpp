#include "targets/nvptx/Textures.h"

#include "builtins/Builtins.h"
#include "builtins/Signature.h"
#include "cruller/ImageDescriptor.h"
#include "cruller/Sampler.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cruller::nvptx {
namespace {

/// The operands of the library's __image_read.
enum Operand { Image, Shape, Color, Sampler, X, Y };

bool readsReadOnlyPlane(const Function& function) {
  StringRef symbol = function.getName();
  return function.hasFnAttribute(builtins::builtinAttribute) &&
         builtins::nameOf(symbol).starts_with("read_image") &&
         (symbol.contains("ocl_image2d_ro") || symbol.contains("ocl_image2d_depth_ro"));
}

std::optional<binary::TextureUse> useOf(CallInst& read) {
  auto* image = dyn_cast<Argument>(read.getArgOperand(Image));
  if (!image) return std::nullopt;
  binary::TextureUse use{.image = image->getArgNo(), .flags = abi::samplerFlags};
  // Whole coordinates are never scaled, filtered or wrapped.
  const bool isWhole = read.getArgOperand(X)->getType()->isIntegerTy();

  Value* sampler = read.getArgOperand(Sampler);
  match(sampler, m_Trunc(m_Value(sampler)));
  if (auto* argument = dyn_cast<Argument>(sampler))
    use.sampler = argument->getArgNo();
  else if (auto* constant = dyn_cast<ConstantInt>(sampler))
    use.flags &= constant->getZExtValue();
  else
    return std::nullopt;
  if (isWhole) use.flags &= abi::samplerAddressing;
  return use;
}

Value* fetch(CallInst& read, Value* texture) {
  IRBuilder<> builder(&read);
  auto coordinate = [&](Operand axis) {
    Value* value = read.getArgOperand(axis);
    return value->getType()->isFloatTy() ? value
                                         : builder.CreateSIToFP(value, builder.getFloatTy());
  };
  // In the order of the library's Color.
  constexpr Intrinsic::ID fetches[] = {Intrinsic::nvvm_tex_unified_2d_v4f32_f32,
                                       Intrinsic::nvvm_tex_unified_2d_v4s32_f32,
                                       Intrinsic::nvvm_tex_unified_2d_v4u32_f32};
  CallInst* texel =
      builder.CreateIntrinsic(fetches[cast<ConstantInt>(read.getArgOperand(Color))->getZExtValue()],
                              {texture, coordinate(X), coordinate(Y)});
  // Nothing writes the image while the kernel runs.
  texel->setDoesNotAccessMemory();
  texel->addFnAttr(Attribute::WillReturn);

  Value* bits = PoisonValue::get(read.getType());
  for (unsigned channel = 0; channel < 4; ++channel)
    bits = builder.CreateInsertElement(
        bits,
        builder.CreateBitCast(builder.CreateExtractValue(texel, channel), builder.getInt32Ty()),
        channel);
  return bits;
}

/// The units give 0 for every channel that the format lacks.
void addMissingAlpha(CallInst& read) {
  SmallVector<Use*> uses = to_vector(make_pointer_range(read.uses()));
  IRBuilder<> builder(read.getNextNode());
  constexpr uint64_t alpha = 3;
  Value* missing = builder.CreateLoad(
      builder.getInt32Ty(),
      builder.CreateInBoundsPtrAdd(read.getArgOperand(Image),
                                   builder.getInt64(offsetof(abi::Image, format.missingAlpha))));
  Value* whole = builder.CreateInsertElement(
      &read, builder.CreateOr(builder.CreateExtractElement(&read, alpha), missing), alpha);
  for (Use* use : uses) use->set(whole);
}

} // namespace

void TextureReads::hold(Module& module) {
  DenseMap<Function*, Function*> standIns;
  for (Function& function : module) {
    if (!readsReadOnlyPlane(function)) continue;
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      Function* read = call ? call->getCalledFunction() : nullptr;
      if (!read || builtins::nameOf(read->getName()) != "__image_read") continue;
      Function*& standIn = standIns[read];
      if (!standIn) {
        standIn = Function::Create(read->getFunctionType(), Function::ExternalLinkage, "", module);
        standIn->setDoesNotAccessMemory();
        standIn->setDoesNotThrow();
        standIn->setWillReturn();
        // Or the optimiser might merge the reads of two images into one, of either.
        standIn->addFnAttr(Attribute::NoMerge);
        held_[standIn] = read;
      }
      call->setCalledFunction(standIn);
      addMissingAlpha(*call);
    }
  }
}

std::vector<binary::TextureUse> TextureReads::useTextures(Function& kernel,
                                                          ExtraParameters& extra) {
  std::vector<binary::TextureUse> uses;
  SmallVector<Value*> textures;
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    auto* read = dyn_cast<CallInst>(&instruction);
    if (!read || !held_.contains(read->getCalledFunction())) continue;
    std::optional<binary::TextureUse> use = useOf(*read);
    if (!use) continue;
    const size_t index = find(uses, *use) - uses.begin();
    if (index == uses.size()) {
      Value* texture = extra.add(Type::getInt64Ty(kernel.getContext()));
      if (!texture) continue;
      uses.push_back(*use);
      textures.push_back(texture);
    }
    read->replaceAllUsesWith(fetch(*read, textures[index]));
    read->eraseFromParent();
  }
  return uses;
}

void TextureReads::release() {
  for (auto [standIn, read] : held_.takeVector()) {
    standIn->replaceAllUsesWith(read);
    standIn->eraseFromParent();
  }
}

} // namespace cruller::nvptx

#include "checker/Images.h"

#include "checker/Flatten.h"

using namespace llvm;

namespace cruller::checker {

void checkImageAccess(Emitter& emitter, Provenance& provenance, CallInst& call) {
  StringRef name = builtinName(call);
  const bool writes = name.starts_with("write_image");
  if (!writes && !name.starts_with("read_image")) return;

  IRBuilderBase& builder = emitter.builder;
  const bool samples = !writes && call.arg_size() == 3;
  Use& at = call.getArgOperandUse(samples ? 2 : 1);
  Type* real = builder.getDoubleTy();
  Value* zero = ConstantFP::get(real, 0);
  Value* position[] = {at, zero, zero};
  if (auto* vector = dyn_cast<FixedVectorType>(at->getType()))
    // The fourth of four coordinates means nothing, and need not be set.
    for (unsigned d = 0; d < std::min(3U, vector->getNumElements()); ++d) {
      position[d] = builder.CreateExtractElement(at, d);
      if (auto* lane = dyn_cast<Instruction>(position[d])) emitter.shadows.propagate(*lane);
    }
  for (Value*& coordinate : position) {
    emitter.require(call, coordinate, checked::Sink::Address);
    coordinate = coordinate->getType()->isIntegerTy() ? builder.CreateSIToFP(coordinate, real)
                                                      : builder.CreateFPExt(coordinate, real);
  }
  if (writes) emitter.require(call, call.getArgOperand(2), checked::Sink::Output);
  // Whatever was wrong with the coordinates has been said.
  if (!writes) emitter.shadows.set(&call, {});

  StringRef symbol = call.getCalledFunction()->getName();
  if (symbol.contains("image1d_array")) std::swap(position[1], position[2]);
  // A sampler clamps the index into an array.
  if (samples && symbol.contains("_array")) position[2] = zero;

  Value* isInside = builder.CreateIsNotNull(
      emitter.hook("image",
                   {provenance.objectOf(call.getArgOperand(0)),
                    emitter.describe(call, 0, Align(1), writes ? checked::Writes : checked::Reads),
                    samples ? call.getArgOperand(1) : builder.getInt64(0), position[0], position[1],
                    position[2]},
                   builder.getInt32Ty()));
  if (writes)
    emitter.onlyIf(isInside, &call);
  else
    at.set(builder.CreateSelect(isInside, at, Constant::getNullValue(at->getType())));
}

} // namespace cruller::checker

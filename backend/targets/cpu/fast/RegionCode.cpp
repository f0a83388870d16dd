#include "targets/cpu/fast/RegionCode.h"

#include "passes/Primitives.h"
#include "passes/Simplify.h"
#include "targets/cpu/fast/SubGroupCode.h"
#include "vectorizer/Markers.h"
#include "vectorizer/transform/Prepare.h"
#include "vectorizer/transform/VectorizeWalks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// In instructions. A larger region gets one version only: its masks cost little beside its
/// arithmetic, and its build takes long enough.
constexpr unsigned largestVersionedRegion = 2000;

/// Each takes code to check.
constexpr size_t mostPairs = 200;

Function& copyOf(Function& function) {
  ValueToValueMapTy copies;
  return *CloneFunction(&function, copies);
}

bool isBuffer(const Argument& argument) {
  return argument.getType()->isPointerTy() &&
         argument.getType()->getPointerAddressSpace() == passes::Global;
}

unsigned bufferStoresInLoops(Function& function) {
  vectorizer::BlockOrder order(function);
  unsigned count = 0;
  for (Instruction& instruction : instructions(function))
    if (isa<StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) == passes::Global)
      count += order.loops().getLoopDepth(instruction.getParent());
  return count;
}

/// Visits each object in this address space that an instruction may read or write.
void forEachObject(Function& function, unsigned space,
                   function_ref<void(Instruction&, const Value*)> visit) {
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.mayReadOrWriteMemory()) continue;
    for (Value* address : instruction.operands()) {
      Type* type = address->getType();
      if (!type->isPointerTy() ||
          !is_contained<unsigned>({space, passes::Generic}, type->getPointerAddressSpace()))
        continue;
      SmallVector<const Value*> objects;
      getUnderlyingObjects(address, objects, nullptr, 0);
      for (const Value* object : objects) visit(instruction, object);
    }
  }
}

/// A function that stayed a call may find pointers in the memory that it is given.
bool callsWithPointers(const Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  return call && !isa<IntrinsicInst>(call) && any_of(call->args(), [](const Value* argument) {
           return argument->getType()->isPointerTy();
         });
}

/// Each buffer that is written with each other one that is used.
std::vector<std::pair<unsigned, unsigned>> pairsThatMayConflict(Function& function) {
  SmallPtrSet<const Value*, 8> written;
  forEachObject(function, passes::Global, [&](Instruction& access, const Value* object) {
    if (access.mayWriteToMemory()) written.insert(object);
  });

  std::vector<std::pair<unsigned, unsigned>> pairs;
  for (Argument& a : make_filter_range(function.args(), isBuffer))
    for (Argument& b : make_filter_range(function.args(), isBuffer))
      if (a.getArgNo() < b.getArgNo() && !a.use_empty() && !b.use_empty() &&
          (written.contains(&a) || written.contains(&b)))
        pairs.emplace_back(a.getArgNo(), b.getArgNo());
  return pairs;
}

/// `c[i] += a[k] * b[k]` can stay in a register only if c is neither a nor b. Where that pays, the
/// interior version takes it for granted, and the launch checks.
Function& interiorOf(Function& region, RegionCode& code, passes::Optimizer& optimizer) {
  if (unsigned stores = bufferStoresInLoops(region);
      stores > 0 && canTraceAddresses(region, passes::Global)) {
    if (auto pairs = pairsThatMayConflict(region); !pairs.empty() && pairs.size() <= mostPairs) {
      Function& copy = copyOf(region);
      for (Argument& argument : make_filter_range(copy.args(), isBuffer))
        argument.addAttr(Attribute::NoAlias);
      passes::simplifyMemory(copy, optimizer);
      vectorizer::prepare(copy, optimizer);
      if (bufferStoresInLoops(copy) < stores && !vectorizer::findUnsupported(copy)) {
        code.assumedDisjoint = std::move(pairs);
        return copy;
      }
      copy.eraseFromParent();
    }
  }
  return copyOf(region);
}

void makeTileOfOne(Function& region) {
  for (Instruction& call : make_early_inc_range(instructions(region)))
    if (auto marker = vectorizer::markerOf(&call)) {
      call.replaceAllUsesWith(
          ConstantInt::get(call.getType(), marker == vectorizer::Marker::ItemCount ? 1 : 0));
      call.eraseFromParent();
    }
}

} // namespace

RegionCode leaveScalar(Function& region, std::string obstacle) {
  makeTileOfOne(region);
  return {.scalar = &region, .obstacle = std::move(obstacle)};
}

bool optimizeAlone(Function& region, passes::Optimizer& optimizer) {
  makeTileOfOne(region);
  if (vectorizer::BlockOrder(region).loops().empty()) return false;
  optimizer.run(region, "instcombine<no-verify-fixpoint>");
  bool vectorized = vectorizer::vectorizeWalks(region, optimizer);
  if (!vectorized) optimizer.run(region, "loop(indvars)");
  return vectorized;
}

bool canTraceAddresses(Function& region, unsigned space) {
  bool traced = none_of(instructions(region), callsWithPointers) && !hasSubGroupBarriers(region);
  forEachObject(region, space, [&](Instruction&, const Value* object) {
    traced &= isa<Argument, GlobalVariable>(object);
  });
  return traced;
}

std::optional<std::string> addInterior(Function& region, RegionCode& code,
                                       passes::Optimizer& optimizer,
                                       vectorizer::Vectorizer& vectorizer,
                                       vectorizer::TileLimits limits) {
  if (region.getInstructionCount() > largestVersionedRegion) return std::nullopt;
  Function& interior = interiorOf(region, code, optimizer);
  vectorizer.assumeInterior(interior, limits);
  if (auto obstacle = vectorizer.obstacleInInterior(interior);
      obstacle && code.assumedDisjoint.empty() && !limits.holdsSubGroups) {
    interior.eraseFromParent();
    return obstacle;
  }
  code.interior = vectorizer.forInterior(interior, limits);
  return std::nullopt;
}

RegionCode compileRegion(Function& region, passes::Optimizer& optimizer,
                         vectorizer::Vectorizer& vectorizer, vectorizer::TileLimits limits,
                         bool mayRunAlone) {
  auto oneAtATime = [&](std::string obstacle) -> RegionCode {
    return {.scalar = &region,
            .obstacle = std::move(obstacle),
            .hasVectorLoops = optimizeAlone(region, optimizer)};
  };
  vectorizer::prepare(region, optimizer);
  if (limits.width == 1) return oneAtATime("its work-groups are one work-item wide");
  if (auto obstacle = vectorizer.obstacleIn(region)) return oneAtATime(*obstacle);

  RegionCode code;
  if (auto obstacle = addInterior(region, code, optimizer, vectorizer, limits))
    return oneAtATime(*obstacle);
  if (mayRunAlone && vectorizer.wastesEmptyLanes(region)) {
    code.scalar = &copyOf(region);
    optimizeAlone(*code.scalar, optimizer);
  }
  code.general =
      vectorizer.forAnyTile(region, {code.interior ? code.interior->tile.lanes : limits.width});
  return code;
}

} // namespace cruller::cpu

// cruller-opt: runs single passes of the fast form on each function of an IR file, for tests.
#include "passes/GuardDivision.h"
#include "passes/Inline.h"
#include "passes/Simplify.h"
#include "targets/cpu/Machine.h"
#include "targets/cpu/fast/ActiveItems.h"
#include "targets/cpu/fast/Majorities.h"
#include "targets/cpu/fast/MemoryAccess.h"
#include "targets/cpu/fast/PrivateMemory.h"
#include "targets/cpu/fast/Regions.h"
#include "targets/cpu/fast/Resumable.h"
#include "vectorizer/transform/FullBallots.h"
#include "vectorizer/transform/Legalize.h"
#include "vectorizer/transform/Linearize.h"
#include "vectorizer/transform/MergeAccesses.h"
#include "vectorizer/transform/OutlineLoops.h"
#include "vectorizer/transform/Prepare.h"
#include "vectorizer/transform/SingleLane.h"
#include "vectorizer/transform/Speculate.h"
#include "vectorizer/transform/SplitInductions.h"
#include "vectorizer/transform/WidenMasks.h"
#include "vectorizer/widen/Widen.h"

#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

using namespace llvm;
using namespace cruller;
using namespace cruller::vectorizer;

namespace {

cl::OptionCategory category("cruller-opt options");
cl::opt<std::string> inputPath(cl::Positional, cl::desc("<IR file>"), cl::init("-"),
                               cl::cat(category));
cl::list<std::string> passNames("run", cl::desc("Ours, or else LLVM's"), cl::CommaSeparated,
                                cl::cat(category));
cl::opt<std::string> targetName("target", cl::init("x86-64-v3"), cl::cat(category));
cl::opt<unsigned> lanes("lanes", cl::init(4), cl::cat(category));
cl::opt<unsigned> chunks("chunks", cl::init(1), cl::cat(category));
cl::opt<unsigned> rows("rows", cl::init(1), cl::cat(category));

struct Subject {
  Function* function;
  passes::Optimizer& optimizer;
  VectorUnit unit;
  cpu::Storage storage;

  AAResults& aliases() { return optimizer.analyses().getResult<AAManager>(*function); }

  void withShapes(function_ref<void(const BlockOrder&, const Shapes&)> action) {
    prepare(*function, optimizer);
    BlockOrder order(*function);
    action(order, Shapes(order, Axis::lanes(0)));
  }
};

void printShapes(const BlockOrder& order, const Shapes& shapes) {
  for (const BasicBlock* block : order.blocks()) {
    outs() << "; " << block->getName() << ':' << (shapes.isJoin(block) ? " join" : "")
           << (shapes.isPartial(block) ? " partial" : "")
           << (shapes.diverges(block) ? " diverges" : "") << '\n';
    for (const Instruction& instruction : *block)
      if (instruction.hasName())
        outs() << ";   %" << instruction.getName() << ": " << shapes.of(&instruction) << '\n';
  }
}

void linearizeSubject(Subject& s) {
  s.withShapes([](auto& order, auto& shapes) { linearize(order, shapes, false); });
  s.optimizer.run(*s.function, "instsimplify,dce");
}

const std::map<StringRef, void (*)(Subject&)> ownPasses{
    {"guard-division", [](Subject& s) { passes::guardDivision(*s.function); }},
    {"flatten", [](Subject& s) { passes::Inliner(s.optimizer).flatten(*s.function); }},
    {"simplify",
     [](Subject& s) { passes::simplifyKernel(*s.function, {.uniformGroups = true}, s.optimizer); }},
    {"prepare", [](Subject& s) { prepare(*s.function, s.optimizer); }},
    {"shapes", [](Subject& s) { s.withShapes(printShapes); }},
    {"split-inductions", [](Subject& s) { s.withShapes(splitInductions); }},
    {"speculate",
     [](Subject& s) {
       s.withShapes([&](auto& order, auto&) { speculate(order, s.aliases(), {}, lanes); });
     }},
    {"unroll-row-walks", [](Subject& s) { unrollRowWalks(*s.function, s.optimizer, 0); }},
    {"merge-accesses",
     [](Subject& s) {
       s.withShapes(
           [&](auto& order, auto& shapes) { mergeAccesses(order, shapes, s.aliases(), false); });
     }},
    {"single-lanes", [](Subject& s) { scalarizeSingleLanes(*s.function, {}); }},
    {"outline-loops", [](Subject& s) { outlineScalarLoops(*s.function, s.optimizer, {}); }},
    {"legalize", [](Subject& s) { legalize(*s.function, s.optimizer); }},
    {"full-ballots", [](Subject& s) { foldFullBallots(*s.function, s.optimizer, lanes); }},
    {"linearize", linearizeSubject},
    {"widen",
     [](Subject& s) {
       linearizeSubject(s);
       Function* wide = widen(*s.function, {lanes, chunks, rows}, {}, s.unit, false).function;
       std::exchange(s.function, wide)->eraseFromParent();
       s.optimizer.run(*wide, "early-cse,adce");
     }},
    {"widen-masks", [](Subject& s) { widenMasks(*s.function); }},
    {"unmask-own-memory", [](Subject& s) { cpu::unmaskOwnMemory(*s.function); }},
    {"majorities", [](Subject& s) { cpu::chainMajorities(*s.function); }},
    {"resumable", [](Subject& s) { cpu::makeResumable(*s.function, 1, s.storage); }},
    {"private-memory", [](Subject& s) { cpu::lowerPrivateMemory(*s.function, s.storage); }},
    {"active-items", [](Subject& s) { cpu::buildActiveItemCount(*s.function, s.storage); }},
    {"regions",
     [](Subject& s) {
       s.storage.spansGroup = true;
       s.function = cpu::splitAtBarriers(*s.function, s.storage, s.optimizer).list.front().function;
     }},
};

} // namespace

int main(int argc, char** argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs passes of Cruller's compiler\n");
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIRFile(inputPath, problem, context);
  if (!module) {
    problem.print(argv[0], errs());
    return EXIT_FAILURE;
  }

  auto machine =
      cpu::createMachine(binary::targetNamed(targetName).value(), CodeGenOptLevel::Default);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  passes::Optimizer optimizer(*machine);
  for (Function* function : to_vector(make_pointer_range(*module))) {
    if (function->isDeclaration() || function->hasLocalLinkage()) continue;
    Subject subject{function, optimizer, cpu::vectorUnitOf(*machine)};
    for (const std::string& name : passNames) {
      if (auto pass = ownPasses.find(name); pass != ownPasses.end())
        pass->second(subject);
      else
        optimizer.run(*subject.function, name);
    }
  }
  outs() << *module;
  return verifyModule(*module, &errs()) ? EXIT_FAILURE : EXIT_SUCCESS;
}

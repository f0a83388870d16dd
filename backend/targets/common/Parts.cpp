#include "targets/common/Parts.h"

#include "passes/Kernels.h"
#include "passes/Primitives.h"
#include "targets/common/Errors.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/BuryPointer.h>

#include <future>

using namespace llvm;

namespace cruller::targets {
namespace {

/// In instructions of the source, as all weights: what even an empty kernel takes to build.
constexpr double weightOfEntry = 100;

/// Its size once all is inlined.
double weightOf(const Function& function, DenseMap<const Function*, double>& known) {
  if (auto [entry, isNew] = known.try_emplace(&function, 0); !isNew) return entry->second;
  double weight = function.getInstructionCount();
  for (const Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
      weight += weightOf(*call->getCalledFunction(), known);
  return known[&function] = weight;
}

struct Part {
  SmallVector<size_t> kernels;
  double weight = 0;
};

/// The heaviest kernel first, each to the part that is lightest so far.
std::vector<Part> divide(Module& module, unsigned threads, double lightestPart) {
  DenseMap<const Function*, double> known;
  auto weights = map_to_vector(passes::kernelsOf(module), [&](const Function* kernel) {
    return weightOfEntry + weightOf(*kernel, known);
  });
  auto order = to_vector(seq(weights.size()));
  sort(order,
       [&](size_t a, size_t b) { return std::pair(weights[a], b) > std::pair(weights[b], a); });

  const double worthwhile = std::min<double>(threads, sum_of(weights) / lightestPart);
  std::vector<Part> parts(std::max<size_t>(1, std::min(weights.size(), size_t(worthwhile))));
  for (size_t kernel : order) {
    Part& lightest = *std::ranges::min_element(parts, {}, &Part::weight);
    lightest.kernels.push_back(kernel);
    lightest.weight += weights[kernel];
  }
  for (Part& part : parts) sort(part.kernels);
  return parts;
}

/// Local variables are placed by each kernel, and never reach an object file.
auto variablesOf(Module& module) {
  return make_filter_range(module.globals(), [](const GlobalVariable& variable) {
    return !variable.isDeclaration() && !variable.hasAppendingLinkage() &&
           variable.getAddressSpace() != passes::Local;
  });
}

std::string shareAsBitcode(Module& module) {
  for (GlobalVariable& variable : variablesOf(module)) {
    if (!variable.hasName()) variable.setName("shared");
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setVisibility(GlobalValue::HiddenVisibility);
  }
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

struct Outcome {
  std::string code;
  std::vector<std::string> errors;
};

Outcome compileCopy(const Job& original, StringRef bitcode, TargetMachine& machine,
                    const Part& part, const PartCompiler& compiler) {
  Outcome outcome;
  auto* context = new LLVMContext;
  BuryPointer(context);
  onError(*context, [&](const std::string& error) { outcome.errors.push_back(error); });
  Module* module = cantFail(parseBitcodeFile({bitcode, "program"}, *context)).release();
  context->setDiscardValueNames(true);
  for (GlobalVariable& variable : variablesOf(*module))
    variable.setLinkage(GlobalValue::AvailableExternallyLinkage);

  auto checkpoint = [](StringRef stage, Module& reached, TargetMachine*) {
    verify(stage, reached);
  };
  try {
    outcome.code = compiler.compile({.module = *module,
                                     .info = original.info,
                                     .explain = original.explain,
                                     .lineTables = original.lineTables,
                                     .general = original.general,
                                     .vectorizes = original.vectorizes,
                                     .checkpoint = checkpoint},
                                    machine, part.kernels);
  } catch (const BuildFailed&) {
  }
  return outcome;
}

} // namespace

std::vector<std::string> compileInParts(const Job& job, TargetMachine& machine,
                                        const PartCompiler& compiler) {
  const std::vector<Part> parts = divide(job.module, job.threads, compiler.lightestPart);
  const std::string bitcode = parts.size() > 1 ? shareAsBitcode(job.module) : "";
  // Making one sets LLVM's global options, so all are made before any is used.
  auto machines = map_to_vector(drop_begin(parts), [&](const Part&) {
    return compiler.createMachine(job.info.target, machine.getOptLevel());
  });
  std::vector<std::future<Outcome>> others;
  for (auto [part, own] : zip(drop_begin(parts), machines))
    others.push_back(std::async(compileCopy, std::cref(job), StringRef(bitcode), std::ref(*own),
                                std::cref(part), compiler));

  std::vector<std::string> codes{compiler.compile(job, machine, parts.front().kernels)};
  for (std::future<Outcome>& other : others) {
    Outcome outcome = other.get();
    for (const std::string& error : outcome.errors) job.module.getContext().emitError(error);
    codes.push_back(std::move(outcome.code));
  }
  stopAfterError(job.module.getContext());
  return codes;
}

} // namespace cruller::targets

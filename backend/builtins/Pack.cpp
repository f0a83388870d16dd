// Runs during Cruller's build: pack-builtins BITCODE INDEX INPUT...
//
// Regroups the compiled library into one module for each function name, and writes these one after
// the other, with the index that Library.cpp includes. An input FILE.TYPE.VARIANT.bc goes into
// modules named NAME.VARIANT.

#include "builtins/CopyFunction.h"
#include "builtins/LowerOpaqueTypes.h"
#include "builtins/Signature.h"
#include "passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <map>

using namespace llvm;
using namespace cruller;

namespace {

const ExitOnError check("pack-builtins: ");

/// In the library, `restrict` marks a pointer to memory that no kernel writes.
void markInvariantLoads(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    auto* base = load ? dyn_cast<Argument>(getUnderlyingObject(load->getOperand(0))) : nullptr;
    if (base && base->hasNoAliasAttr())
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  }
  for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);
}

void adjustCalls(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call) continue;
    call->setTailCall(false);
    if (passes::primitiveOf(call)) {
      call->setCallingConv(CallingConv::C);
      call->setAttributes({});
    } else if (call->getCalledFunction()->getName().contains("__unwrap")) {
      // The library's way to see what an image or a sampler has been lowered to.
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
  }
}

Function* declareIn(Module& module, Function& function) {
  if (function.hasLocalLinkage())
    check(createStringError(function.getName() + " is static, but was not inlined"));
  return cast<Function>(
      module.getOrInsertFunction(function.getName(), function.getFunctionType()).getCallee());
}

class Packer {
public:
  void add(const char* path) {
    auto file = check(errorOrToExpected(MemoryBuffer::getFile(path)));
    std::unique_ptr<Module> input = check(parseBitcodeFile(*file, context));
    builtins::lowerOpaqueTypes(*input);
    const StringRef variant = sys::path::extension(sys::path::stem(path).split('.').second);
    for (Function& function : *input) {
      if (function.isDeclaration()) continue;
      adjustCalls(function);
      markInvariantLoads(function);
      Module& module = moduleFor(function, variant);
      Function* copy = declareIn(module, function);
      if (!copy->isDeclaration()) check(createStringError(copy->getName() + " is defined twice"));
      builtins::copyFunction(function, *copy,
                             [&](Function& callee) { return declareIn(module, callee); });
    }
  }

  void write(raw_ostream& bitcode, raw_ostream& index) const {
    for (const auto& [name, module] : modules) {
      if (verifyModule(*module, &errs())) check(createStringError(name + " is broken"));
      uint64_t start = bitcode.tell();
      WriteBitcodeToFile(*module, bitcode);
      index << "{\"" << name << "\", " << start << ", " << bitcode.tell() - start << "},\n";
    }
  }

private:
  Module& moduleFor(const Function& function, StringRef variant) {
    std::string name = builtins::nameOf(function.getName()).str();
    if (name.empty()) check(createStringError(function.getName() + " is not overloadable"));
    name += variant;
    std::unique_ptr<Module>& module = modules[name];
    if (!module) module = std::make_unique<Module>(name, context);
    return *module;
  }

  LLVMContext context;
  std::map<std::string, std::unique_ptr<Module>> modules;
};

} // namespace

int main(int argc, char** argv) {
  Packer packer;
  for (const char* input : ArrayRef(argv, argc).drop_front(3)) packer.add(input);
  check(writeToOutput(argv[1], [&](raw_ostream& bitcode) {
    return writeToOutput(argv[2], [&](raw_ostream& index) {
      packer.write(bitcode, index);
      return Error::success();
    });
  }));
}

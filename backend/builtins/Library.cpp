#include "builtins/Library.h"

#include "builtins/CopyFunction.h"
#include "builtins/Signature.h"
#include "builtins/VectorOverloads.h"

#include <llvm/Bitcode/BitcodeReader.h>

#include <algorithm>
#include <string_view>
#include <utility>

using namespace llvm;

asm(R"(
  .pushsection .rodata
  .balign 16
crullerBuiltinsBitcode:
  .incbin ")" CRULLER_BUILTINS_BITCODE R"("
  .popsection
)");
extern "C" const char crullerBuiltinsBitcode[];

namespace cruller::builtins {
namespace {

struct IndexEntry {
  std::string_view name;
  size_t offset;
  size_t size;
};

/// Sorted by name.
constexpr IndexEntry index[] = {
#include "BuiltinsIndex.inc"
};

} // namespace

Module* Library::load(StringRef name) {
  const auto* entry =
      std::ranges::lower_bound(index, std::string_view(name), {}, &IndexEntry::name);
  if (entry == std::end(index) || entry->name != std::string_view(name)) return nullptr;
  std::unique_ptr<Module>& module = modules[name];
  if (!module) {
    MemoryBufferRef bitcode({crullerBuiltinsBitcode + entry->offset, entry->size}, entry->name);
    module = cantFail(getLazyBitcodeModule(bitcode, program.getContext()));
  }
  return module.get();
}

SmallVector<Module*, 2> Library::modulesFor(StringRef name) {
  SmallVector<Module*, 2> found;
  if (Module* own = variant.empty() ? nullptr : load((name + variant).str())) found.push_back(own);
  if (Module* common = load(name)) found.push_back(common);
  return found;
}

Function* Library::find(StringRef symbol) {
  for (Module* module : modulesFor(nameOf(symbol)))
    if (Function* stored = module->getFunction(symbol); stored && !stored->isDeclaration())
      return stored;
  return nullptr;
}

Function* Library::findScalar(StringRef signature) {
  for (Module* module : modulesFor(signature.split('(').first))
    for (Function& function : *module)
      if (!function.isDeclaration() && !function.getReturnType()->isVectorTy() &&
          scalarSignatureOf(function.getName()) == signature)
        return &function;
  return nullptr;
}

Function* Library::copy(Function& stored) {
  if (Function* done = defined.lookup(stored.getName())) return done;
  cantFail(stored.materialize());
  Function* function = Function::Create(stored.getFunctionType(), GlobalValue::InternalLinkage,
                                        stored.getName(), program);
  defined[stored.getName()] = function;
  copyFunction(stored, *function, [&](Function& callee) {
    Function* definition = define(callee.getName(), callee.getFunctionType());
    if (!definition) reportFatalInternalError("the built-in library lacks " + callee.getName());
    return definition;
  });
  return function;
}

Function* Library::define(StringRef symbol, FunctionType* type) {
  if (Function* done = defined.lookup(symbol)) return done;
  if (Function* stored = find(symbol))
    return stored->getFunctionType() == type ? copy(*stored) : nullptr;

  std::string signature = scalarSignatureOf(symbol);
  Function* scalar = findScalar(signature);
  if (!scalar || !isVectorOverloadOf(type, scalar->getFunctionType())) return nullptr;
  Function* function = Function::Create(type, GlobalValue::InternalLinkage, symbol, program);
  deriveVectorOverload(*function, *copy(*scalar), signature);
  return defined[symbol] = function;
}

void Library::eraseUnused() {
  for (auto& entry : std::exchange(defined, {}))
    if (entry.second->use_empty()) entry.second->eraseFromParent();
}

} // namespace cruller::builtins

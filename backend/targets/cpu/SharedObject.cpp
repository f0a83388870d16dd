#include "targets/cpu/SharedObject.h"

#include "binary/Metadata.h"
#include "targets/common/CodeGeneration.h"
#include "targets/common/MemoryFile.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FormatVariadic.h>

#include <deque>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace cruller::cpu {
namespace {

using targets::MemoryFile;

/// Only the objects show what is needed, since the code generator adds calls of its own.
std::vector<std::string> undefinedSymbols(ArrayRef<std::string> objects) {
  std::vector<std::string> undefined;
  StringSet<> defined{"_GLOBAL_OFFSET_TABLE_"};
  for (const std::string& bytes : objects) {
    auto object = cantFail(object::ObjectFile::createObjectFile({bytes, "object"}));
    for (const object::SymbolRef& symbol : object->symbols()) {
      uint32_t flags = cantFail(symbol.getFlags());
      if (!(flags & object::SymbolRef::SF_Global)) continue;
      StringRef name = cantFail(symbol.getName());
      if (flags & object::SymbolRef::SF_Undefined)
        undefined.push_back(name.str());
      else
        defined.insert(name);
    }
  }
  erase_if(undefined, [&](const std::string& name) { return !defined.insert(name).second; });
  return undefined;
}

/// An object that holds the table, and defines each import as a jump through its slot.
std::string importStubs(ArrayRef<std::string> imports, LLVMContext& context,
                        TargetMachine& machine) {
  Module module("imports", context);
  targets::retarget(module, machine);
  for (auto [slot, name] : enumerate(imports))
    module.appendModuleInlineAsm(
        formatv(".globl \"{0}\"; .hidden \"{0}\"; \"{0}\": jmp *.Ltable+{1}(%rip)", name, 8 * slot)
            .str());
  module.appendModuleInlineAsm(formatv(".bss; .balign 8; .globl {0}; {0}: .Ltable: .zero {1}",
                                       binary::importTableSymbol, 8 * imports.size())
                                   .str());
  return targets::generateCode(module, machine, CodeGenFileType::ObjectFile);
}

/// lld makes a named output through a temporary file beside it, so it is told to use stdout.
std::string captureStdout(function_ref<void()> write) {
  MemoryFile file;
  int original = dup(STDOUT_FILENO);
  dup2(file.descriptor(), STDOUT_FILENO);
  write();
  outs().flush();
  dup2(original, STDOUT_FILENO);
  close(original);
  return file.read();
}

} // namespace

SharedObject linkSharedObject(std::vector<std::string> objects, LLVMContext& context,
                              TargetMachine& machine) {
  SharedObject linked{.imports = undefinedSymbols(objects)};
  if (!linked.imports.empty()) objects.push_back(importStubs(linked.imports, context, machine));

  // Few segments, because each is a mapping to make at every load.
  std::vector<const char*> arguments{"ld.lld",
                                     "-shared",
                                     "-Bsymbolic",
                                     "--no-undefined",
                                     "--no-rosegment",
                                     "-znorelro",
                                     "--eh-frame-hdr",
                                     "--build-id",
                                     "--hash-style=gnu",
                                     "--threads=1",
                                     "-o",
                                     "-"};
  std::deque<MemoryFile> inputs;
  for (const std::string& object : objects) arguments.push_back(inputs.emplace_back(object).path());

  linked.file = captureStdout([&] {
    std::string messages;
    raw_string_ostream log(messages);
    if (!lld::elf::link(arguments, log, log, /*exitEarly=*/false, /*disableOutput=*/false))
      context.emitError("linking failed: " + messages);
  });
  return linked;
}

} // namespace cruller::cpu

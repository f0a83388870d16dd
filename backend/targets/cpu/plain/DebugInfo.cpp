#include "targets/cpu/plain/DebugInfo.h"

#include "cruller/PlainForm.h"
#include "passes/Debuggable.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace cruller::cpu {
namespace {

/// gdb reads two things into this. After "clang " it trusts the line table to end a prologue, or
/// `break KERNEL` could stop before the arguments are stored. And IBM's name is the one way to get
/// its OpenCL expressions, such as `v.x`, in a unit that is marked as C for lldb's sake.
constexpr StringLiteral producer =
    "clang version " LLVM_VERSION_STRING " (Cruller; in gdb, read as IBM XL C for OpenCL)";
/// In that language gdb knows no classes.
constexpr StringLiteral cxxProducer = "clang version " LLVM_VERSION_STRING " (Cruller; C++)";
constexpr unsigned producerOperand = 1;

bool isCxx(const DICompileUnit& unit) {
  return dwarf::isCPlusPlus(static_cast<dwarf::SourceLanguage>(unit.getSourceLanguage().getName()));
}

/// gdb prints a uchar4 as a string unless its elements are of a plain integer type.
void showVectorsAsNumbers(Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  for (DIType* type : finder.types()) {
    auto* vector = dyn_cast<DICompositeType>(type);
    if (!vector || !vector->isVector()) continue;
    DIType* element = vector->getBaseType();
    unsigned operand = find(vector->operands(), element) - vector->op_begin();
    while (auto* alias = dyn_cast<DIDerivedType>(element)) element = alias->getBaseType();
    vector->replaceOperandWith(operand, element);
  }
}

void addVariable(DIBuilder& builder, DICompileUnit& unit, GlobalVariable& anchor, StringRef name,
                 DIType* element, uint64_t count, ArrayRef<uint64_t> location = {}) {
  DIType* array =
      builder.createArrayType(count * element->getSizeInBits(), 0, element,
                              builder.getOrCreateArray(builder.getOrCreateSubrange(0, count)));
  anchor.addDebugInfo(builder.createGlobalVariableExpression(
      &unit, name, "", nullptr, 0, array, /*IsLocalToUnit=*/true, /*isDefined=*/true,
      builder.createExpression(location)));
}

/// The ids are found through the stack pointer, so they belong to the frame that the debugger
/// shows, also that of a parked work-item in a core file. And being no locals, they crowd no `info
/// locals`.
void addWorkItemIds(Module& module, DICompileUnit& unit, GlobalVariable& state) {
  DIBuilder builder(module, /*AllowUnresolved=*/false, &unit);
  DIType* size = builder.createBasicType("unsigned long", 64, dwarf::DW_ATE_unsigned);
  DIMacroFile* macros = builder.createTempMacroFile(nullptr, 0, unit.getFile());
  constexpr std::pair<StringLiteral, uint64_t> ids[] = {
      {"global_id", offsetof(abi::WorkItem, globalId)},
      {"local_id", offsetof(abi::WorkItem, localId)},
      {"group_id", offsetof(abi::WorkItem, groupId)}};
  for (auto [id, offset] : ids) {
    using namespace dwarf;
    // clang-format off
    const uint64_t location[] = {
        DW_OP_deref, DW_OP_plus_uconst, offsetof(abi::PlainState, stackMask), DW_OP_deref,
        DW_OP_breg7, 0, DW_OP_or,                 // the last byte of the stack's block
        DW_OP_constu, 7, DW_OP_minus, DW_OP_deref, // its work-item
        DW_OP_plus_uconst, offset};
    // clang-format on
    addVariable(builder, unit, state, ("cl_" + id).str(), size, 3, location);
    // With these, gdb takes get_global_id(0) in an expression, and calls nothing to evaluate it.
    builder.createMacro(macros, 0, DW_MACINFO_define, ("get_" + id + "(dimension)").str(),
                        ("cl_" + id + "[dimension]").str());
  }
  builder.finalize();
}

} // namespace

void adaptDebugInfo(Module& module, GlobalVariable& state) {
  passes::dropDebugAddressSpaces(module);
  showVectorsAsNumbers(module);
  // gdb would show a linkage name in place of the source's, and cannot demangle a method's.
  for (Function& function : module)
    for (auto* entry = function.getSubprogram(); entry; entry = entry->getDeclaration())
      entry->replaceLinkageName(nullptr);
  for (DICompileUnit* unit : module.debug_compile_units()) {
    unit->replaceOperandWith(
        producerOperand, MDString::get(module.getContext(), isCxx(*unit) ? cxxProducer : producer));
    addWorkItemIds(module, *unit, state);
  }
}

void exposeToScripts(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  if (module.debug_compile_units().empty()) return;
  DICompileUnit& unit = **module.debug_compile_units_begin();
  DIBuilder builder(module, /*AllowUnresolved=*/false, &unit);
  addVariable(builder, unit, variable, variable.getName(),
              builder.createBasicType("unsigned char", 8, dwarf::DW_ATE_unsigned_char),
              module.getDataLayout().getTypeAllocSize(variable.getValueType()));
  builder.finalize();
}

} // namespace cruller::cpu

// Takes the user's functions as Clang wrote them. Leaves markers for what inlining and promotion to
// registers would hide, and then puts all code that touches memory into one function a kernel.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

namespace cruller::checker {

enum class Marker {
  Undefined,   ///< T (i32 declaration): the value of a variable that has not been assigned to.
  Declare,     ///< void (ptr, i32 declaration): the same for a variable that stays in memory.
  Barrier,     ///< void (i32 flags)
  BeginCopy,   ///< event_t (i64 hash of the arguments, event_t): before an async copy.
  EndCopy,     ///< void (): after it.
  AwaitCopies, ///< void (i32 count, generic event_t*): before wait_group_events.
  Hidden,      ///< T (T): an operand that the inliner must not see. None is left after it.
};

class Flattener {
public:
  Flattener(llvm::Module& module, bool usesRegisters);

  void flatten(llvm::Function& entry) const;

  std::optional<Marker> markerOf(const llvm::CallInst& call) const;
  /// Of an Undefined or Declare marker. Null for a variable without debug information.
  const llvm::DILocalVariable* variableOf(const llvm::CallInst& call) const;

private:
  void markVariables(llvm::Function& function, bool usesRegisters);
  void markCall(llvm::CallInst& call);
  void hideOperands(llvm::Instruction& instruction);
  llvm::Value* emit(llvm::IRBuilderBase& builder, Marker marker, llvm::Type* result,
                    llvm::ArrayRef<llvm::Value*> arguments);

  llvm::Module& module_;
  llvm::DenseSet<const llvm::Function*> inlined_;
  llvm::DenseMap<std::pair<unsigned, llvm::Type*>, llvm::Function*> markerFunctions_;
  llvm::DenseMap<const llvm::Function*, Marker> markers_;
  std::vector<const llvm::DILocalVariable*> declarations_;
};

/// Such as "read_imagef". Empty unless the function is a built-in.
llvm::StringRef builtinName(const llvm::Function& function);
/// That of the function which it calls, if it is a call.
llvm::StringRef builtinName(const llvm::Instruction& instruction);

/// Whether a branch is the library's. Like any arithmetic, a built-in may be given uninitialised
/// values as long as its result goes unused.
bool isBranchOfBuiltin(const llvm::Instruction& branch);

} // namespace cruller::checker

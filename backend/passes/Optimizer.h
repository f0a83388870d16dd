// Runs LLVM's function passes and analyses, taught what OpenCL C guarantees about memory.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace cruller::passes {

class Optimizer {
public:
  explicit Optimizer(llvm::TargetMachine& machine);
  ~Optimizer();

  /// `pipeline` is written as for `opt -passes`.
  void run(llvm::Function& function, llvm::StringRef pipeline);

  /// Analyses of the function as it is now. They last until the next call to this object.
  llvm::FunctionAnalysisManager& analyses();

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace cruller::passes

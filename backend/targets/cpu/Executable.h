// The CPU's back end: takes a whole program, and leaves a shared object with each form of each
// kernel.
#pragma once

#include "targets/common/Backend.h"

#include <string>

namespace cruller::cpu {

/// Takes the result of prepareMachine. Its stages are "retargeted", "fast", "plain" for a -debug
/// build, and "linked".
std::string buildExecutable(const targets::Job& job, llvm::TargetMachine& machine);

/// The same with one other form alone, whose stage has this name.
std::string buildExecutable(const targets::Job& job, llvm::StringRef stage,
                            llvm::CodeGenOptLevel level,
                            llvm::function_ref<void(llvm::TargetMachine&)> buildForm);

} // namespace cruller::cpu

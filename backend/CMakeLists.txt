# LLVM's headers, precompiled once for all parts of the compiler.
file(CONFIGURE OUTPUT llvm.cpp CONTENT "")
add_library(cruller_llvm STATIC ${CMAKE_CURRENT_BINARY_DIR}/llvm.cpp)
target_include_directories(cruller_llvm SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# Nearly all of a build's time is spent inside LLVM, not in our own passes.
target_compile_options(cruller_llvm PUBLIC -O1)
target_precompile_headers(
  cruller_llvm PRIVATE <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h>
  <llvm/Analysis/VectorUtils.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h>
  <llvm/Target/TargetMachine.h> <llvm/Transforms/Utils/BasicBlockUtils.h>
  <llvm/Transforms/Utils/Cloning.h> <llvm/Transforms/Utils/Local.h>)

add_subdirectory(binary)
add_subdirectory(passes)
add_subdirectory(vectorizer)
add_subdirectory(builtins)
add_subdirectory(checker)
add_subdirectory(frontend)
add_subdirectory(targets/common)
add_subdirectory(targets/cpu)
add_subdirectory(targets/nvptx)
add_subdirectory(tools/cruller-cc)
add_subdirectory(tools/cruller-opt)

cruller_component(passes LLVM GuardDivision.cpp Optimizer.cpp Primitives.cpp)

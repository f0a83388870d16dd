cruller_component(passes LLVM GuardDivision.cpp Inline.cpp Optimizer.cpp Primitives.cpp Simplify.cpp
                  USES cruller_binary)

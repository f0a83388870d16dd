cruller_component(passes LLVM Debuggable.cpp
                  GuardDivision.cpp Inline.cpp Optimizer.cpp Primitives.cpp Simplify.cpp
                  USES cruller_binary)

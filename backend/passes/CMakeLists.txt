cruller_component(passes LLVM Primitives.cpp)

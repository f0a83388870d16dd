cruller_component(targets LLVM CodeGeneration.cpp USES cruller_binary cruller_passes)

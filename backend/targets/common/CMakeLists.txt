cruller_component(targets LLVM CodeGeneration.cpp Errors.cpp Parts.cpp USES cruller_binary cruller_passes)

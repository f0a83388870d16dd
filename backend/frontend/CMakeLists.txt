cruller_component(
  frontend LLVM Blocks.cpp ClangArguments.cpp ClangFaults.cpp DebugFileNames.cpp Frontend.cpp
  KernelMetadata.cpp KernelStubs.cpp Lifetime.cpp OwnOverloads.cpp SourceFiles.cpp Spirv.cpp
  WholeProgram.cpp
  USES cruller_binary cruller_passes)

# Compiled in, so that the compiler needs no file of Clang's at run time.
file(READ ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h base_header)
file(CONFIGURE OUTPUT include/BaseHeader.inc CONTENT [[R"header(@base_header@)header"]] @ONLY)

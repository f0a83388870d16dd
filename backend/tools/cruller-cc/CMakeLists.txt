cruller_component(compiler LLVM Compile.cpp Limits.cpp TranslateSpirv.cpp
                  USES cruller_builtins cruller_checker cruller_cpu cruller_frontend cruller_nvptx
                       cruller_targets)
set_source_files_properties(Compile.cpp PROPERTIES COMPILE_DEFINITIONS
                                                   CRULLER_VERSION="${PROJECT_VERSION}")

set(other_targets ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM other_targets X86 NVPTX)
list(TRANSFORM other_targets REPLACE "(.+)" "LEAVE_OUT(\\1)\n")
string(JOIN "" other_targets ${other_targets})
file(CONFIGURE OUTPUT include/OtherTargets.inc CONTENT "${other_targets}")

add_executable(cruller-cc main.cpp HandleTypes.cpp HugePages.cpp LeftOut.cpp)
target_precompile_headers(cruller-cc REUSE_FROM cruller_llvm)

# Debian's CMake targets for Clang and lld would bring in the shared LLVM, and LLVM's own ones Z3.
# The linker takes from these archives only what is used.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
set(clang_archives clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety
                   clangBasic clangCodeGen clangEdit clangFrontend clangLex clangOptions clangParse
                   clangSema clangSerialization clangSupport lldCommon lldELF)
list(TRANSFORM clang_archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/lib\\1.a")
target_link_libraries(cruller-cc PRIVATE cruller_compiler ${clang_archives} ${llvm_archives} z zstd)

# llvm::TargetExtType::get: see HandleTypes.cpp.
set(wrapped _ZN4llvm13TargetExtType3getERNS_11LLVMContextENS_9StringRefENS_8ArrayRefIPNS_4TypeEEENS4_IjEE)
set_source_files_properties(HandleTypes.cpp PROPERTIES COMPILE_DEFINITIONS CRULLER_WRAPPED="${wrapped}")
target_link_options(cruller-cc PRIVATE LINKER:--wrap=${wrapped})

# It starts for every build, in the environment of any application: with nothing to load and
# relocate that is quick, and no library path can break it.
target_link_options(cruller-cc PRIVATE -static)
# See HugePages.cpp: the file's huge pages must line up with those of memory.
target_link_options(cruller-cc PRIVATE LINKER:-z,max-page-size=0x200000)

install(TARGETS cruller-cc DESTINATION bin)

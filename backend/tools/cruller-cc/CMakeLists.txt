cruller_component(compiler LLVM Compile.cpp Limits.cpp
                  USES $<TARGET_NAME_IF_EXISTS:cruller_builtins> cruller_cpu cruller_frontend cruller_targets)
set_source_files_properties(Compile.cpp PROPERTIES COMPILE_DEFINITIONS
                                                   CRULLER_VERSION="${PROJECT_VERSION}")

add_executable(cruller-cc main.cpp LeftOut.cpp)
target_precompile_headers(cruller-cc REUSE_FROM cruller_llvm)

# Debian's CMake targets for Clang and lld would bring in the shared LLVM, and LLVM's own ones Z3.
# The linker takes from these archives only what is used.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
set(clang_archives clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety
                   clangBasic clangCodeGen clangEdit clangFrontend clangLex clangOptions clangParse
                   clangSema clangSerialization clangSupport lldCommon lldELF)
list(TRANSFORM clang_archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/lib\\1.a")
target_link_libraries(cruller-cc PRIVATE cruller_compiler ${clang_archives} ${llvm_archives} z zstd)

set(other_targets ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM other_targets X86 NVPTX)
foreach(target IN LISTS other_targets)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    target_link_options(cruller-cc PRIVATE
                        LINKER:--defsym=LLVMInitialize${target}${part}=crullerSkipTarget)
  endforeach()
endforeach()

# It starts for every build, in the environment of any application: with nothing to load and
# relocate that is quick, and no library path can break it.
target_link_options(cruller-cc PRIVATE -static)

# Until Pending.cpp goes.
add_library(cruller_pending STATIC Pending.cpp)
target_link_libraries(cruller_pending PRIVATE cruller_llvm cruller_binary)
target_precompile_headers(cruller_pending REUSE_FROM cruller_llvm)
target_include_directories(cruller_pending PRIVATE ../..)
target_include_directories(cruller_compiler PRIVATE ../..)
target_link_libraries(cruller_compiler PUBLIC cruller_pending)

# What both the compiler and the tool that packs the library need.
cruller_component(builtins_support LLVM CopyFunction.cpp LowerOpaqueTypes.cpp Signature.cpp
                  USES cruller_passes)

add_executable(pack-builtins Pack.cpp)
target_link_libraries(pack-builtins PRIVATE cruller_builtins_support LLVM)
target_precompile_headers(pack-builtins REUSE_FROM cruller_llvm)
set_target_properties(pack-builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(library)

cruller_component(
  builtins LLVM AdaptCalls.cpp Builtins.cpp CheaperCalls.cpp Library.cpp LowerAtomics.cpp
  LowerMathIntrinsics.cpp LowerPrintf.cpp LowerSpaceFunctions.cpp VectorOverloads.cpp
  USES cruller_binary cruller_builtins_support)
add_dependencies(cruller_builtins builtins-library)
set(packed ${CMAKE_CURRENT_BINARY_DIR}/library)
set_source_files_properties(
  Library.cpp PROPERTIES INCLUDE_DIRECTORIES ${packed} OBJECT_DEPENDS ${packed}/Builtins.bin
                         COMPILE_DEFINITIONS CRULLER_BUILTINS_BITCODE="${packed}/Builtins.bin")

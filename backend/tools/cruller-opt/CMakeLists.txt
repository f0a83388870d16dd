# For tests only, so it takes the shared LLVM, which links at once.
add_executable(cruller-opt main.cpp)
target_precompile_headers(cruller-opt REUSE_FROM cruller_llvm)
target_link_libraries(cruller-opt PRIVATE cruller_cpu LLVM)
set_target_properties(cruller-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/utests)

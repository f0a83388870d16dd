target_sources(
  api-test PRIVATE ConversionTest.cpp CooperationTest.cpp GeometricTest.cpp IntegerTest.cpp MathTest.cpp
                   PrintfTest.cpp RelationalTest.cpp SamplingTest.cpp SubGroupTest.cpp)

foreach(version CL1.2 CL3.0)
  add_test(NAME builtins.overloads.${version}
           COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/overloads.py $<TARGET_FILE:cruller-cc>
                   ${LLVM_TOOLS_BINARY_DIR}/opt
                   ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c.h ${version})
endforeach()

# The baseline has no instructions to fuse, round or convert halves, and calls the host for them.
add_test(NAME builtins.baseline COMMAND api-test --gtest_filter=Math.Scalars*/cpu:Conversions.Hal*/cpu)
set_tests_properties(builtins.baseline PROPERTIES ENVIRONMENT CRULLER_CPU=x86-64)

# Each form has sub-groups of its own making, and the checker must find nothing in these kernels.
set(sub_groups $<TARGET_FILE:api-test> --gtest_filter=SubGroups.*/cpu-*Refuse*)
add_test(NAME builtins.sub-groups.plain COMMAND ${sub_groups})
set_tests_properties(builtins.sub-groups.plain PROPERTIES ENVIRONMENT CRULLER_DEBUG=on)
add_test(NAME builtins.sub-groups.checked COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cruller check --
                                                  ${sub_groups})

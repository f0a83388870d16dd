add_executable(debuggee debuggee.c)
target_compile_options(debuggee PRIVATE -O0 -g)
target_compile_definitions(debuggee PRIVATE _DEFAULT_SOURCE)
target_link_libraries(debuggee PRIVATE OpenCL)
set_target_properties(debuggee PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(topic build_path plain_gdb extension language other_tools languages)
  add_test(NAME debugger.${topic} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                          ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(debugger.${topic} PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})
endforeach()

add_test(NAME debugger.cuda_gdb COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                        ${CMAKE_CURRENT_SOURCE_DIR}/test_cuda_gdb.py)
set_tests_properties(debugger.cuda_gdb PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR}
                                                  SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")

add_executable(
  differential-test ControlFlow.cpp DifferentialTest.cpp Execution.cpp Expressions.cpp Generator.cpp
  Indices.cpp Launch.cpp Sharing.cpp Statements.cpp SubGroups.cpp)
target_compile_options(differential-test PRIVATE -O0)
target_precompile_headers(differential-test PRIVATE <fmt/core.h> <algorithm> <random> <sstream>
                          <string> <vector>)
set_source_files_properties(DifferentialTest.cpp PROPERTIES COMPILE_DEFINITIONS
                            CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cases")
target_link_libraries(differential-test PRIVATE cruller_bench_device fmt GTest::gtest_main)

# Each instruction set gets seeds of its own. A level that the machine lacks runs its highest.
set(seed 1)
foreach(level x86-64 x86-64-v3 x86-64-v4)
  add_test(NAME differential.${level} COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cruller run --
                                              $<TARGET_FILE:differential-test>)
  set_tests_properties(differential.${level} PROPERTIES ENVIRONMENT
                       "CRULLER_CPU=${level};DIFFERENTIAL_SEED=${seed};DIFFERENTIAL_COUNT=4")
  math(EXPR seed "${seed} + 100")
endforeach()

add_executable(
  differential-test ControlFlow.cpp DifferentialTest.cpp Execution.cpp Expressions.cpp Generator.cpp
  Indices.cpp Launch.cpp Sharing.cpp Statements.cpp)
target_compile_options(differential-test PRIVATE -O0)
target_precompile_headers(differential-test PRIVATE <fmt/core.h> <algorithm> <random> <sstream>
                          <string> <vector>)
target_link_libraries(differential-test PRIVATE cruller_bench_device fmt GTest::gtest_main)

# Tests of the runtime's parts that no application can reach on this machine.
add_executable(runtime-test FakeGpu.cpp FakeGpuTest.cpp PaceTest.cpp SupportTest.cpp
                            TilingTest.cpp)
target_compile_options(runtime-test PRIVATE -O0)
target_precompile_headers(runtime-test PRIVATE <gmock/gmock.h> <deque> <filesystem> <fstream> <future>)
target_compile_definitions(runtime-test PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(runtime-test PRIVATE cruller_core cruller_cpu_driver faulty GTest::gmock_main)
gtest_discover_tests(runtime-test TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST)

# Stripped as the driver is, and with a bug.
add_library(faulty SHARED Faulty.cpp)
set_target_properties(faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(faulty PRIVATE cruller_support)
cruller_separate_symbols(faulty)

add_library(guest MODULE guest.c)
set_target_properties(guest PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(guest PRIVATE OpenCL)

add_library(failing_malloc MODULE failing_malloc.c)
set_target_properties(failing_malloc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME runtime.neighbours COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                         ${CMAKE_CURRENT_SOURCE_DIR}/test_neighbours.py)
set_tests_properties(runtime.neighbours PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})

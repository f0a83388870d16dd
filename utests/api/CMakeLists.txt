# Tests of the driver as applications meet it: through the ICD loader, on every device.
add_executable(
  api-test
  BufferTest.cpp
  DiagnosticsTest.cpp
  EventTest.cpp
  Fixture.cpp
  GpuTest.cpp
  HostStateTest.cpp
  ImageTest.cpp
  KernelTest.cpp
  LanguageTest.cpp
  LoadTest.cpp
  PlatformTest.cpp
  ProgramTest.cpp
  SharedMemoryTest.cpp
  VectorizerTest.cpp)
target_compile_options(api-test PRIVATE -O0)
target_precompile_headers(api-test PRIVATE <CL/cl.h> <gmock/gmock.h> <atomic> <filesystem> <future>
                          <numeric> <span> <thread>)
target_link_libraries(api-test PRIVATE cruller_opencl OpenCL GTest::gmock)
gtest_discover_tests(api-test TEST_PREFIX api. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
add_test(NAME api.language.plain COMMAND api-test --gtest_filter=Language.*/cpu:SharedMemory.*/cpu)
set_tests_properties(api.language.plain PROPERTIES ENVIRONMENT CRULLER_DEBUG=on)
add_test(NAME api.language.checked
         COMMAND cruller-command check -- $<TARGET_FILE:api-test>
                 --gtest_filter=Language.*/cpu-*Uniform*:*Suggested*)
file(COPY version-1 DESTINATION ${CMAKE_CURRENT_BINARY_DIR})

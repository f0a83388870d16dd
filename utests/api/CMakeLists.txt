# Tests of the driver as applications meet it: through the ICD loader, on every device.
find_package(SPIRV-Tools REQUIRED CONFIG)
add_executable(
  api-test
  BufferTest.cpp
  CxxTest.cpp
  DiagnosticsTest.cpp
  EnqueueTest.cpp
  EventTest.cpp
  Fixture.cpp
  GpuTest.cpp
  HostStateTest.cpp
  ImageTest.cpp
  KernelTest.cpp
  LanguageTest.cpp
  LoadTest.cpp
  PipeTest.cpp
  PitfallTest.cpp
  PlatformTest.cpp
  ProgramTest.cpp
  SharedMemoryTest.cpp
  SpirvTest.cpp
  VectorizerTest.cpp)
target_compile_options(api-test PRIVATE -O0)
target_precompile_headers(api-test PRIVATE <CL/cl.h> <gmock/gmock.h> <atomic> <filesystem> <future>
                          <numeric> <span> <thread>)
target_link_libraries(api-test PRIVATE cruller_opencl OpenCL GTest::gmock SPIRV-Tools-static)
gtest_discover_tests(api-test TEST_PREFIX api. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
add_test(NAME api.language.plain COMMAND api-test --gtest_filter=Language.*/cpu:SharedMemory.*/cpu)
set_tests_properties(api.language.plain PROPERTIES ENVIRONMENT CRULLER_DEBUG=on)
add_test(NAME api.language.checked
         COMMAND cruller-command check -- $<TARGET_FILE:api-test>
                 --gtest_filter=Language.*/cpu-*Uniform*:*Suggested*)
# The debugger's form runs one kernel at a time, and the checker reports what tests do on purpose.
set(optional Enqueue.*/cpu:Pipes.*/cpu:Cxx.*/cpu:Spirv.Links*/cpu)
add_test(NAME api.optional.plain COMMAND api-test --gtest_filter=${optional}-*SameTime*)
set_tests_properties(api.optional.plain PROPERTIES ENVIRONMENT CRULLER_DEBUG=on)
add_test(NAME api.optional.checked
         COMMAND cruller-command check -- $<TARGET_FILE:api-test>
                 --gtest_filter=Enqueue.*Child*/cpu:*Captures*:Pipes.C*rry*:Pipes.Keep*:Cxx.*/cpu:Spirv.Relaxed*/cpu-*Cannot*)
file(COPY version-1 DESTINATION ${CMAKE_CURRENT_BINARY_DIR})

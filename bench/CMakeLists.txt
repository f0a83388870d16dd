add_library(cruller_bench_device STATIC Device.cpp)
target_include_directories(cruller_bench_device PUBLIC .)
target_link_libraries(cruller_bench_device PUBLIC OpenCL)

add_executable(
  cruller-bench main.cpp Benchmark.cpp Overheads.cpp Workload.cpp
  workloads/Hashes.cpp workloads/Images.cpp workloads/LinearAlgebra.cpp workloads/Primitives.cpp
  workloads/Simulation.cpp workloads/Stencils.cpp workloads/Streaming.cpp workloads/SubGroups.cpp)
target_precompile_headers(cruller-bench PRIVATE <algorithm> <cmath> <functional> <memory> <span>
                          <string> <vector>)
# The host references are cheap beside the time it would take to optimise them further.
target_compile_options(cruller-bench PRIVATE -O1 -g0)
target_compile_definitions(cruller-bench PRIVATE KERNEL_FOLDER="${PROJECT_SOURCE_DIR}/kernels")
# Other drivers bring a newer libstdc++ of their own, which they could not load after ours.
target_link_libraries(cruller-bench PRIVATE cruller_bench_device -static-libstdc++ -static-libgcc)

set(run_once ${PROJECT_SOURCE_DIR}/scripts/bench --build ${PROJECT_BINARY_DIR} --drivers cruller
             --time 0)
add_test(NAME bench.kernels COMMAND ${run_once} --thorough --scalar spmv_csr)
add_test(NAME bench.sub-groups COMMAND ${run_once} --thorough sub-groups)
add_test(NAME bench.overheads COMMAND ${run_once} launches transfers process)

# The headers that nearly every file of the runtime needs, precompiled once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(cruller_runtime_headers STATIC ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
set_target_properties(cruller_runtime_headers PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(cruller_runtime_headers PUBLIC cruller_opencl)
target_precompile_headers(
  cruller_runtime_headers PRIVATE <CL/cl_icd.h> <boost/container/small_vector.hpp>
  <boost/intrusive/list.hpp> <chrono> <filesystem> <xmmintrin.h> <fmt/core.h>
  <algorithm> <array> <atomic> <condition_variable> <functional> <map> <memory> <mutex> <optional>
  <span> <string> <thread> <variant> <vector>)

# A part of libcruller.so. Takes the arguments of cruller_component.
function(cruller_runtime_component name)
  cruller_component(${name} ${ARGN})
  target_link_libraries(cruller_${name} PUBLIC cruller_opencl)
  target_precompile_headers(cruller_${name} REUSE_FROM cruller_runtime_headers)
endfunction()

add_subdirectory(support)
add_subdirectory(hostlib)
add_subdirectory(debug)
add_subdirectory(builder)
add_subdirectory(drivers)
add_subdirectory(core)
add_subdirectory(api)
add_subdirectory(cli)

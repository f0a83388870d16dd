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

# With symbols in the driver, `break run` on a kernel would stop in the driver's functions of that
# name too. Its own backtraces read them from libNAME.symbols, to which no debug link points.
function(cruller_separate_symbols target)
  if(CRULLER_SANITIZE)
    return() # Their reports need the symbols.
  endif()
  set(symbols $<TARGET_FILE_DIR:${target}>/lib$<TARGET_FILE_BASE_NAME:${target}>.symbols)
  add_custom_command(
    TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} --only-keep-debug $<TARGET_FILE:${target}> ${symbols}
    COMMAND ${CMAKE_OBJCOPY} --strip-all $<TARGET_FILE:${target}>)
endfunction()

add_subdirectory(support)
add_subdirectory(hostlib)
add_subdirectory(debug)
add_subdirectory(builder)
add_subdirectory(check)
add_subdirectory(drivers)
add_subdirectory(enqueue)
add_subdirectory(core)
add_subdirectory(api)
add_subdirectory(cli)

find_package(PkgConfig REQUIRED)
pkg_check_modules(drm REQUIRED IMPORTED_TARGET libdrm)

cruller_runtime_component(
  cli
  Build.cpp
  Cache.cpp
  Check.cpp
  Debug.cpp
  Doctor.cpp
  Gpus.cpp
  Inspect.cpp
  Run.cpp
  SelfTest.cpp
  Trace.cpp
  USES PkgConfig::drm cruller_builder cruller_check cruller_cuda_driver cruller_support)

add_executable(cruller-command main.cpp)
set_target_properties(cruller-command PROPERTIES OUTPUT_NAME cruller)
target_compile_definitions(cruller-command PRIVATE CRULLER_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and parses one short command line.
target_compile_options(cruller-command PRIVATE -O0)
target_link_libraries(cruller-command PRIVATE cruller_cli)

find_package(PkgConfig REQUIRED)
pkg_check_modules(drm REQUIRED IMPORTED_TARGET libdrm)

cruller_runtime_component(
  cli
  Build.cpp
  Cache.cpp
  Check.cpp
  Completion.cpp
  Debug.cpp
  Doctor.cpp
  Gpus.cpp
  Inspect.cpp
  Manual.cpp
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
install(TARGETS cruller-command DESTINATION bin)

# Keeps what a subcommand prints as a file of the installation.
function(cruller_install_output subcommand folder name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  set(file ${PROJECT_BINARY_DIR}/${folder}/${name})
  add_custom_command(TARGET cruller-command POST_BUILD BYPRODUCTS ${file} VERBATIM
                     COMMAND cruller-command ${subcommand} > ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()
cruller_install_output(manual share/man/man1 cruller.1)
cruller_install_output(completion share/bash-completion/completions cruller)

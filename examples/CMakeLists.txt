set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE OpenCL)
configure_file(demo demo COPYONLY)

install(TARGETS heat DESTINATION libexec/cruller)
install(PROGRAMS demo DESTINATION libexec/cruller)
install(FILES heat.c heat-mpi.c rainfall.cl DESTINATION share/doc/cruller/examples)
install(PROGRAMS rainfall.py DESTINATION share/doc/cruller/examples)

find_package(PkgConfig REQUIRED)
pkg_check_modules(mpi QUIET IMPORTED_TARGET ompi-c)
if(mpi_FOUND)
  add_executable(heat-mpi heat-mpi.c)
  target_link_libraries(heat-mpi PRIVATE OpenCL PkgConfig::mpi)
endif()

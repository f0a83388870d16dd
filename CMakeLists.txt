cmake_minimum_required(VERSION 3.25)

# The build needs Clang 22 for the built-in library anyway, and clang-tidy reads its precompiled
# headers.
set(CMAKE_C_COMPILER clang-22 CACHE FILEPATH "C compiler")
set(CMAKE_CXX_COMPILER clang++-22 CACHE FILEPATH "C++ compiler")
project(Cruller VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Components.cmake)

enable_testing()

add_subdirectory(include)
add_subdirectory(backend)
add_subdirectory(src)
add_subdirectory(bench)
add_subdirectory(examples)
add_subdirectory(utests)

# All that is installed.
add_custom_target(product DEPENDS cruller_driver cruller-cc cruller-command heat)
include(cmake/Package.cmake)

# Compiler settings, and a build folder that is laid out like an install prefix.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Line tables give the driver's backtraces their file:line. Assertions stay on.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -gline-tables-only -gdwarf-4")

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -ffunction-sections
                    -fdata-sections "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-fuse-ld=mold LINKER:--gc-sections)

set(CRULLER_SANITIZE "" CACHE STRING "Sanitizers, such as thread or address,undefined")
if(CRULLER_SANITIZE)
  add_compile_options(-fsanitize=${CRULLER_SANITIZE} -fno-sanitize-recover=all -O1)
  add_link_options(-fsanitize=${CRULLER_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

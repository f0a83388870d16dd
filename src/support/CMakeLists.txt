cruller_runtime_component(
  support
  Backtrace.cpp
  Cache.cpp
  Error.cpp
  Files.cpp
  Fork.cpp
  Format.cpp
  HostMemory.cpp
  Log.cpp
  Machine.cpp
  Mappings.cpp
  Settings.cpp
  SpirvTranslator.cpp
  Thread.cpp
  Trace.cpp
  USES backtrace cruller_binary)

# libbacktrace comes with GCC, among whose own headers Clang does not look.
find_path(BACKTRACE_INCLUDE backtrace.h HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
          PATH_SUFFIXES include REQUIRED)
set_source_files_properties(Backtrace.cpp PROPERTIES COMPILE_OPTIONS -idirafter${BACKTRACE_INCLUDE})

cruller_runtime_component(debug Debugger.cpp PendingCommand.cpp SavedFiles.cpp UserFile.cpp
                          USES cruller_support cruller_binary)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gdb/*.py)
foreach(script IN LISTS scripts)
  configure_file(${script} ${PROJECT_BINARY_DIR}/share/cruller/${script} COPYONLY)
endforeach()
install(DIRECTORY gdb DESTINATION share/cruller PATTERN __pycache__ EXCLUDE)

cruller_runtime_component(debug Debugger.cpp SavedFiles.cpp UserFile.cpp USES cruller_support
                          cruller_binary)

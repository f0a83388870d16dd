cruller_runtime_component(builder Builder.cpp CompilerProcess.cpp Origins.cpp
                          USES cruller_binary cruller_debug cruller_support)

find_package(SPIRV-Tools REQUIRED CONFIG)

cruller_runtime_component(builder Builder.cpp CompilerProcess.cpp Origins.cpp PlainerSpirv.cpp Spirv.cpp
                          USES cruller_binary cruller_debug cruller_support SPIRV-Tools-static)

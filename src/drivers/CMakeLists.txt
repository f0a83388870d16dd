cruller_runtime_component(drivers Capabilities.cpp Device.cpp USES cruller_support cruller_binary cruller_debug)
add_subdirectory(cpu)
add_subdirectory(cuda)

cruller_component(hostlib ImageFormats.cpp Imports.cpp Printf.cpp USES cruller_binary)

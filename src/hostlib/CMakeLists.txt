cruller_component(hostlib ImageFormats.cpp Imports.cpp Pipes.cpp Printf.cpp USES cruller_binary)

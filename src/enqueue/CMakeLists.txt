cruller_runtime_component(enqueue Arguments.cpp Events.cpp Family.cpp Imports.cpp
                          USES cruller_check cruller_drivers)

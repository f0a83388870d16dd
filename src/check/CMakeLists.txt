cruller_runtime_component(check Findings.cpp Hooks.cpp Host.cpp Launch.cpp Reports.cpp
                          USES cruller_support)

add_library(cruller_abi INTERFACE)
target_include_directories(cruller_abi INTERFACE .)

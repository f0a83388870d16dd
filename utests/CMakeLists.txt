find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(api)
add_subdirectory(builtins)
add_subdirectory(clients)
add_subdirectory(debugger)
add_subdirectory(differential)
add_subdirectory(lit)

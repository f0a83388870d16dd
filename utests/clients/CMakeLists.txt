set(run ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cruller run --device cpu --)
set(tests)

# Debian's PyOpenCL is installed for Debian's own Python.
foreach(client clblast clinfo clpeak pyopencl)
  add_test(NAME clients.${client}
           COMMAND ${run} /usr/bin/python3 -B -m pytest -q -p no:cacheprovider -k test_${client}
                   ${CMAKE_CURRENT_SOURCE_DIR}/test_clients.py)
  list(APPEND tests clients.${client})
endforeach()

add_test(NAME clients.example COMMAND ${run} $<TARGET_FILE:heat> 100 50)
set_tests_properties(clients.example PROPERTIES PASS_REGULAR_EXPRESSION
                                                "^Cruller: .* from 100 to 29.7, .* keeps 100.00%")

set_tests_properties(${tests} clients.example PROPERTIES ENVIRONMENT
                                                         XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_test(NAME clients.mpi COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                  ${CMAKE_CURRENT_SOURCE_DIR}/test_mpi.py)
set_tests_properties(clients.mpi PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})

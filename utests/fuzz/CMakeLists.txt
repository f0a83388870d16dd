# libFuzzer programs for the parsers. The tests give each a few thousand blind mutations of its
# seeds; scripts/fuzz builds them with coverage and sanitizers, and runs them for longer.
add_custom_command(
  OUTPUT seeds/binary/0 DEPENDS seeds.py
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py seeds)
add_custom_target(fuzzers ALL DEPENDS seeds/binary/0)

foreach(parser Binary Notes Options Printf)
  string(TOLOWER ${parser} name)
  add_executable(fuzz-${name} ${parser}.cpp)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(fuzz-${name} PRIVATE -O0 -fsanitize=fuzzer)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz-${name} PRIVATE cruller_hostlib)
  add_dependencies(fuzzers fuzz-${name})
  # New inputs go into the first folder.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/found/${name})
  add_test(NAME fuzz.${name} COMMAND fuzz-${name} -seed=1 -runs=5000 -keep_seed=1 -verbosity=0
                                     found/${name} seeds/${name})
endforeach()

# A libcuda.so.1 whose every function fails, for a machine that only seems to have a GPU.
add_library(absent-cuda SHARED AbsentCuda.cpp)
target_include_directories(absent-cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(absent-cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(topic commands cache gpus languages install)
  add_test(NAME cli.${topic} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                                     ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(cli.${topic} PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})
endforeach()

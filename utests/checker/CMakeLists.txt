add_test(NAME checker COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                              ${CMAKE_CURRENT_SOURCE_DIR}/test_checker.py)
set_tests_properties(checker PROPERTIES ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR})

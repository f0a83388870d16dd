add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --verbose --succinct --workers 1
                          --param build=${PROJECT_BINARY_DIR} --param llvm=${LLVM_TOOLS_BINARY_DIR}
                          ${CMAKE_CURRENT_SOURCE_DIR})

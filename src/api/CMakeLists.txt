cruller_runtime_component(
  api
  Buffer.cpp
  BufferCommands.cpp
  Call.cpp
  CallLog.cpp
  Context.cpp
  Device.cpp
  DeviceInfo.cpp
  Dispatch.cpp
  Enqueue.cpp
  Event.cpp
  Image.cpp
  ImageCommands.cpp
  Info.cpp
  Kernel.cpp
  KernelArguments.cpp
  KernelCommands.cpp
  Memory.cpp
  Pipe.cpp
  Platform.cpp
  Program.cpp
  Queue.cpp
  Sampler.cpp
  SharedMemory.cpp
  USES cruller_core cruller_cpu_driver cruller_cuda_driver)
set_source_files_properties(Platform.cpp PROPERTIES COMPILE_DEFINITIONS
                                                    CRULLER_VERSION="${PROJECT_VERSION}")

add_library(cruller_driver SHARED Icd.cpp)
set_target_properties(cruller_driver PROPERTIES OUTPUT_NAME cruller DEFINE_SYMBOL "" LINK_DEPENDS
                                                ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_libraries(cruller_driver PRIVATE cruller_api)
target_link_options(cruller_driver PRIVATE LINKER:-Bsymbolic,-z,nodelete,--as-needed,--build-id
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# A shared libstdc++ would offer `break copy` or `break append` its own functions, which the driver
# calls. But sanitizers must intercept some of those, and leave symbols of their own undefined.
if(NOT CRULLER_SANITIZE)
  target_link_options(cruller_driver PRIVATE -static-libstdc++ LINKER:-z,defs)
endif()

cruller_separate_symbols(cruller_driver)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/cruller.icd
     CONTENT "$<TARGET_FILE:cruller_driver>\n")

install(TARGETS cruller_driver DESTINATION lib)
install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcruller.symbols DESTINATION lib)

# cruller_component(NAME SOURCES... [USES targets...] [LLVM])
#
# Declares the current folder as the static library cruller_NAME. Its headers are included by the
# folder's name, as in "binary/Metadata.h", and only by targets that list it under USES: the include
# path holds nothing else, so the build refuses an include against the direction of dependencies.
#
# LLVM marks a part of the compiler. Those share one precompiled header, and so one set of flags.
function(cruller_component name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "LLVM" "" "USES")
  set(target cruller_${name})
  add_library(${target} STATIC ${ARG_UNPARSED_ARGUMENTS})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "^(src|backend)/(.*)" "\\2" prefix ${folder})
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include)
  cmake_path(GET prefix PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${prefix} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
  target_link_libraries(${target} PUBLIC cruller_abi ${ARG_USES})

  if(ARG_LLVM)
    target_link_libraries(${target} PUBLIC cruller_llvm)
    target_precompile_headers(${target} REUSE_FROM cruller_llvm)
  else()
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

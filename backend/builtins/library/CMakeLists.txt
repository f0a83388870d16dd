# Compiles the OpenCL C of this folder, and packs it for Library.cpp.

set(flags
    -cc1 -triple spir64 -cl-std=CL3.0 -O2 -emit-llvm-bc -Wall -Werror -Wno-parentheses
    -Wno-unused-const-variable -Wno-unused-function -Wno-bitwise-instead-of-logical
    -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt -relaxed-aliasing
    -no-enable-noundef-analysis -fno-unroll-loops -discard-value-names -ferror-limit 3
    -fno-convergent-functions
    -I${PROJECT_SOURCE_DIR}/include
    -isystem ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
# Work-items in the lanes of a vector take both sides of a branch anyway. Those of a warp need not.
set(common_flags -mllvm -two-entry-phi-node-folding-threshold=200
                 -mllvm -phi-node-folding-threshold=200 -mllvm -max-speculation-depth=100)
set(nvidia_flags -DNVIDIA)

# compile(SOURCE [TYPES types...] [WIDTHS widths...] [VARIANT name]): once for each type T and width N.
function(compile source)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" VARIANT "TYPES;WIDTHS")
  if(ARG_VARIANT)
    set(variant .${ARG_VARIANT})
    list(APPEND flags ${${ARG_VARIANT}_flags})
  else()
    list(APPEND flags ${common_flags})
  endif()
  if(NOT ARG_TYPES)
    set(ARG_TYPES int)
  endif()
  if(NOT ARG_WIDTHS)
    set(ARG_WIDTHS 1)
  endif()
  cmake_path(GET source STEM stem)
  foreach(type IN LISTS ARG_TYPES)
    foreach(width IN LISTS ARG_WIDTHS)
      string(REGEX REPLACE "^1$" "" width ${width})
      set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.${type}${width}${variant}.bc)
      add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_C_COMPILER} ${flags} -DT=${type} -DN=${width} -dependency-file ${output}.d
                -MT ${output} -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        DEPENDS ${source}
        DEPFILE ${output}.d
        VERBATIM)
      list(APPEND bitcode ${output})
    endforeach()
  endforeach()
  set(bitcode ${bitcode} PARENT_SCOPE)
endfunction()

set(integers char uchar short ushort int uint long ulong)
set(reals half float double)

compile(Atomic.cl TYPES int uint long ulong float)
compile(Common.cl TYPES ${reals})
compile(Convert.cl TYPES ${integers} ${reals})
compile(DotProduct.cl)
compile(Enqueue.cl TYPES long)
compile(Geometric.cl TYPES ${reals} WIDTHS 1 2 3 4)
compile(HalfStorage.cl WIDTHS 1 2 3 4 8 16)
compile(Image.cl)
compile(Integer.cl TYPES ${integers})
compile(LoadStore.cl TYPES ${integers} ${reals})
compile(Pipe.cl TYPES ulong)
compile(Pixel.cl TYPES float)
compile(Relational.cl TYPES ${integers} ${reals})
compile(Shuffle.cl TYPES ${integers} ${reals})
compile(SubGroup.cl)
compile(SubGroupValues.cl TYPES ${integers} ${reals})
compile(Texel.cl)
compile(WorkGroup.cl TYPES int uint long ulong ${reals})
compile(WorkItem.cl TYPES ulong)
compile(math/Basic.cl TYPES ${reals})
compile(math/Half.cl TYPES half)
compile(math/Native.cl TYPES float)
foreach(family Error Exact Exponential Gamma InverseTrigonometric Logarithm Power Trigonometric)
  compile(math/${family}.cl TYPES float double)
  compile(math/${family}.cl TYPES float double VARIANT nvidia)
endforeach()

add_custom_command(
  OUTPUT Builtins.bin BuiltinsIndex.inc
  COMMAND pack-builtins Builtins.bin BuiltinsIndex.inc ${bitcode}
  DEPENDS pack-builtins ${bitcode}
  COMMENT "Packing the built-in library")
add_custom_target(builtins-library DEPENDS Builtins.bin BuiltinsIndex.inc)

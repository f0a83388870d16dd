// The few functions that all overloads of the image built-ins come down to.
#pragma once

#include "Library.h"

typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#include <cruller/ImageDescriptor.h>

typedef const global struct Image* ImagePointer;
/// `restrict` makes loads through it invariant.
typedef ImagePointer restrict Descriptor;

// An image made from the application's memory need not be aligned to its pixels.
typedef uint4 Words4 __attribute__((aligned(1)));
typedef ulong LongWord __attribute__((aligned(1)));
typedef uint Word __attribute__((aligned(1)));

#define PIXEL(Type) ((global Type*)image->address)[index]

/// Always a constant. A position is (x, y, slice), with zero for what the shape lacks.
enum Shape { Line, LineArray, Plane, PlaneArray, Volume };

/// Which of read_imagef, read_imagei and read_imageui. Always a constant.
enum Color { Floats, Ints, Uints };

// Colours travel as their bits.
BUILTIN uint4 __image_read(Descriptor, enum Shape, enum Color, uint sampler, int x, int y, int z);
BUILTIN uint4 __image_read(Descriptor, enum Shape, enum Color, uint sampler, float x, float y,
                           float z);
BUILTIN void __image_write(Descriptor, enum Shape, enum Color, int x, int y, int z, uint4 color);

// Any format of up to 8 bytes, out of line. The vectoriser makes one wide form of each `pure` one.
#define OUT_OF_LINE __attribute__((overloadable, noinline, cold))
OUT_OF_LINE __attribute__((pure)) uint4 __pixel_load(Descriptor, int index);
OUT_OF_LINE __attribute__((pure)) uint2 __pixel_encode(Descriptor, uint r, uint g, uint b, uint a);
OUT_OF_LINE void __pixel_store(Descriptor, int index, uint low, uint high);

/// Width, height, and depth or array size.
BUILTIN int4 __image_size(Descriptor);
/// Channel order and data type.
BUILTIN int2 __image_format(Descriptor);

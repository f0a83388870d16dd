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

/// Always a constant. A position is (x, y, slice), with zero for what the shape lacks.
enum Shape { Line, LineArray, Plane, PlaneArray, Volume };

/// Which of read_imagef, read_imagei and read_imageui, or of the writes. Always a constant.
enum Color { Floats, Ints, Uints };

// Colours travel as their bits.
BUILTIN uint4 __image_read(Descriptor, enum Shape, enum Color, uint sampler, int x, int y, int z);
BUILTIN uint4 __image_read(Descriptor, enum Shape, enum Color, uint sampler, float x, float y,
                           float z);
BUILTIN void __image_write(Descriptor, enum Shape, enum Color, int x, int y, int z, uint4 color);

/// Width, height, and depth or array size.
BUILTIN int4 __image_size(Descriptor);
/// Channel order and data type.
BUILTIN int2 __image_format(Descriptor);

// Addressing, filtering and pixel formats. All branches here depend only on the image and the
// sampler, which are the same for all work-items. The code is inlined at each read, so formats
// share it wherever numbers from the descriptor can stand in for branches.
#include "Texel.h"

#define ADDRESS_MODE(sampler) ((sampler) & 0xE)

// An image made from the application's memory need not be aligned to its pixels.
typedef uint4 Words4 __attribute__((aligned(1)));
typedef uint2 Words2 __attribute__((aligned(1)));
typedef uint Word __attribute__((aligned(1)));
typedef float4 Floats4 __attribute__((aligned(1)));

#define FORMAT(field) (*(const global Words4*)image->format.field)
#define FORMAT_FLOATS(field) (*(const global Floats4*)image->format.field)
#define PIXEL(Type) ((global Type*)image->address)[index]
#define CONVERT __builtin_convertvector

HELPER bool hasRows(enum Shape shape) { return shape >= Plane; }
HELPER bool hasSlices(enum Shape shape) { return shape != Line && shape != Plane; }

HELPER int indexOf(ImagePointer image, enum Shape shape, int x, int y, int z) {
  return x + (hasRows(shape) ? y * image->rowPitch : 0) +
         (hasSlices(shape) ? z * image->slicePitch : 0);
}

/// Of a pixel of up to 8 bytes.
HELPER uint4 loadComponents(ImagePointer image, int index) {
  uint size = image->format.size;
  uint2 words = 0;
  if (size == 4) {
    words.x = PIXEL(Word);
  } else if (size == 8) {
    words = PIXEL(Words2);
  } else {
    // Processors gather nothing smaller than words. An aligned one never crosses into a new page.
    uint offset = (index << (size - 1)) + (uint)(image->address & 3);
    words.x = ((global uint*)(image->address & ~3ul))[offset / 4] >> offset % 4 * 8;
  }
  uint4 shift = FORMAT(shift);
  return (shift < 32 ? words.xxxx : words.yyyy) >> shift & FORMAT(mask);
}

HELPER uint4 load(ImagePointer image, enum Color color, int index) {
  if (image->format.size == 16) return PIXEL(Words4);
  uint4 bits = loadComponents(image, index);
  int4 integers = as_int4((bits ^ FORMAT(signBit)) - FORMAT(signBit));
  if (color == Ints) {
    bits = as_uint4(integers);
  } else if (color == Floats && rarely(image->format.encoding != ChannelFloat)) {
    if (rarely(image->format.encoding == ChannelHalf)) {
      bits = as_uint4(CONVERT(as_half4(CONVERT(bits, ushort4)), float4));
    } else {
      float4 scaled = CONVERT(integers, float4) * FORMAT_FLOATS(scale);
      bits = as_uint4(scaled > -1 ? scaled : -1);
    }
  }
  bits.w |= image->format.missingAlpha;
  return bits;
}

/// Never leaves the image, whatever the sampler: programs written for GPUs count on that.
HELPER uint4 loadClamped(ImagePointer image, enum Shape shape, enum Color color, uint sampler,
                         int x, int y, int z) {
  int column = CLAMP(x, 0, image->width - 1);
  int row = CLAMP(y, 0, image->height - 1);
  int slice = CLAMP(z, 0, image->depth - 1);
  uint4 bits = load(image, color, indexOf(image, shape, column, row, slice));
  bool outside = column != x | (hasRows(shape) & row != y) | (shape == Volume & slice != z);
  uint4 border = (uint4)(0, 0, 0, image->format.missingAlpha);
  return outside & ADDRESS_MODE(sampler) == CLK_ADDRESS_CLAMP ? border : bits;
}

BUILTIN uint4 __image_read(Descriptor image, enum Shape shape, enum Color color, uint sampler,
                           int x, int y, int z) {
  return loadClamped(image, shape, color, sampler, x, y, z);
}

/// Exact as far as any image reaches, and defined for every argument.
HELPER int toIndex(float whole) {
  float raised = whole > -2 ? whole : -2;
  return raised < 0x1.fp30f ? raised : 0x1.fp30f;
}

/// The pixels on both sides of a coordinate; only the first counts without filtering.
struct Neighbours {
  int first, second;
  float secondWeight;
};

HELPER struct Neighbours locate(float coordinate, int size, uint sampler, bool filters) {
  bool repeats = ADDRESS_MODE(sampler) == CLK_ADDRESS_REPEAT;
  if (sampler & CLK_NORMALIZED_COORDS_TRUE) {
    if (rarely(repeats)) coordinate -= FLOOR(coordinate);
    if (rarely(ADDRESS_MODE(sampler) == CLK_ADDRESS_MIRRORED_REPEAT))
      coordinate = ABS(coordinate - 2 * RINT(0.5f * coordinate));
    coordinate *= size;
  }
  if (filters) coordinate -= 0.5f;
  int first = toIndex(FLOOR(coordinate)), second = first + 1;
  if (rarely(repeats)) {
    first += first < 0 ? size : first >= size ? -size : 0;
    second -= second >= size ? size : 0;
  }
  return (struct Neighbours){first, second, coordinate - FLOOR(coordinate)};
}

HELPER int pick(struct Neighbours axis, bool second) { return second ? axis.second : axis.first; }

HELPER float weigh(struct Neighbours axis, bool second) {
  return second ? axis.secondWeight : 1 - axis.secondWeight;
}

BUILTIN uint4 __image_read(Descriptor image, enum Shape shape, enum Color color, uint sampler,
                           float x, float y, float z) {
  bool filters = color == Floats && sampler & CLK_FILTER_LINEAR;
  struct Neighbours across = locate(x, image->width, sampler, filters);
  struct Neighbours down = locate(y, image->height, sampler, filters);
  struct Neighbours deep = locate(z, image->depth, sampler, filters);
  if (shape != Volume) deep.first = toIndex(RINT(z));
  if (!filters)
    return __image_read(image, shape, color, sampler, across.first, down.first, deep.first);

  int corners = shape == Volume ? 8 : hasRows(shape) ? 4 : 2;
  float4 sum = 0;
  for (int corner = 0; corner < corners; ++corner) {
    float weight = weigh(across, corner & 1);
    if (hasRows(shape)) weight *= weigh(down, corner & 2);
    if (shape == Volume) weight *= weigh(deep, corner & 4);
    float4 texel = as_float4(__image_read(image, shape, Floats, sampler, pick(across, corner & 1),
                                          pick(down, corner & 2), pick(deep, corner & 4)));
    {
#pragma OPENCL FP_CONTRACT ON
      sum = weight * texel + sum;
    }
  }
  return as_uint4(sum);
}

HELPER uint4 encode(ImagePointer image, enum Color color, uint4 bits) {
  int4 lowest = as_int4(-FORMAT(signBit));
  if (color == Uints) return MIN(bits, FORMAT(mask));
  if (color == Ints) return as_uint4(CLAMP(as_int4(bits), lowest, ~lowest));
  if (rarely(image->format.encoding == ChannelFloat)) return bits;
  float4 value = as_float4(bits);
  if (rarely(image->format.encoding == ChannelHalf))
    return CONVERT(as_ushort4(CONVERT(value, half4)), uint4);
  float4 low = CONVERT(lowest, float4), high = FORMAT_FLOATS(unit);
  float4 scaled = value == value ? value * high : 0;
  scaled = scaled > low ? scaled : low;
  return as_uint4(CONVERT(RINT(scaled < high ? scaled : high), int4));
}

HELPER uint merge(uint4 parts) { return parts.x | parts.y | parts.z | parts.w; }

BUILTIN void __image_write(Descriptor image, enum Shape shape, enum Color color, int x, int y,
                           int z, uint4 bits) {
  // The specification leaves such a write undefined, and GPUs drop it.
  if ((uint)x >= image->width | (hasRows(shape) & (uint)y >= image->height) |
      (hasSlices(shape) & (uint)z >= image->depth))
    return;
  int index = indexOf(image, shape, x, y, z);
  uint size = image->format.size;
  if (size == 16) {
    PIXEL(Words4) = bits;
    return;
  }
  uint4 shift = FORMAT(shift);
  uint4 placed = (encode(image, color, bits) & FORMAT(writeMask)) << shift;
  if (size == 4)
    PIXEL(Word) = merge(placed);
  else if (size == 8)
    PIXEL(Words2) = (uint2)(merge(shift < 32 ? placed : 0), merge(shift < 32 ? 0 : placed));
  else if (size == 2)
    PIXEL(ushort) = merge(placed);
  else
    PIXEL(uchar) = merge(placed);
}

BUILTIN int4 __image_size(Descriptor image) {
  return (int4)(image->width, image->height, image->depth, 0);
}

BUILTIN int2 __image_format(Descriptor image) {
  return (int2)((int)image->format.order, (int)image->format.type);
}

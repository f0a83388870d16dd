// Addressing and filtering, and the commonest pixel formats. This is inlined at each read and
// write, so it must stay small. Its branches depend only on the image and the sampler, which are
// the same for all work-items.
#include "Texel.h"

#define ADDRESS_MODE(sampler) ((sampler) & 0xE)

#define CONVERT __builtin_convertvector

HELPER bool hasRows(enum Shape shape) { return shape >= Plane; }
HELPER bool hasSlices(enum Shape shape) { return shape != Line && shape != Plane; }

HELPER int indexOf(ImagePointer image, enum Shape shape, int x, int y, int z) {
  return x + (hasRows(shape) ? y * image->rowPitch : 0) +
         (hasSlices(shape) ? z * image->slicePitch : 0);
}

HELPER uint4 load(ImagePointer image, enum Color color, int index) {
  uint layout = image->format.layout;
  if (layout == LayoutFourWords) return PIXEL(Words4);
  if (layout == LayoutOther) return __pixel_load(image, index);
  uint word = PIXEL(Word);
  if (color == Ints || rarely(layout == LayoutOneWord))
    return (uint4)(word, 0, 0, color == Floats ? as_uint(1.0f) : 1);
  uint4 bytes = (uint4)(word, word >> 8, word >> 16, word >> 24) & 0xFF;
  return color == Floats ? as_uint4(CONVERT(as_int4(bytes), float4) * (1.0f / 0xFF)) : bytes;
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

HELPER uint toFourBytes(enum Color color, uint4 bits) {
  uint4 bytes = MIN(bits, (uint4)0xFF);
  if (color == Floats) {
    // A NaN becomes 0. The sum is rounded to a whole number, which stands in its lowest bits.
    float4 positive = __builtin_elementwise_maxnum(as_float4(bits), (float4)0);
    bytes = as_uint4(__builtin_elementwise_minnum(positive, (float4)1) * 0xFF + 0x1p23f) & 0xFF;
  }
  return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

BUILTIN void __image_write(Descriptor image, enum Shape shape, enum Color color, int x, int y,
                           int z, uint4 bits) {
  // The specification leaves such a write undefined, and GPUs drop it.
  if ((uint)x >= image->width | (hasRows(shape) & (uint)y >= image->height) |
      (hasSlices(shape) & (uint)z >= image->depth))
    return;
  int index = indexOf(image, shape, x, y, z);
  if (image->format.layout == LayoutFourWords) {
    PIXEL(Words4) = bits;
    return;
  }
  uint2 words = bits.xy;
  if (color != Ints && image->format.layout == LayoutFourBytes)
    words.x = toFourBytes(color, bits);
  else if (image->format.layout != LayoutOneWord)
    words = __pixel_encode(image, bits.x, bits.y, bits.z, bits.w);
  if (image->format.size == 4)
    PIXEL(Word) = words.x;
  else
    __pixel_store(image, index, words.x, words.y);
}

BUILTIN int4 __image_size(Descriptor image) {
  return (int4)(image->width, image->height, image->depth, 0);
}

BUILTIN int2 __image_format(Descriptor image) {
  return (int2)((int)image->format.order, (int)image->format.type);
}

// Pixels of every format of up to 8 bytes, from the numbers in the descriptor. Only scalars are
// computed with, so that the vectoriser can widen these functions without inlining them.
#include "Texel.h"

HELPER bool isSrgb(int c, ImagePointer image) {
  return c < 3 & (image->format.order == CLK_sRGBA | image->format.order == CLK_sBGRA);
}

// The powers in sRGB's curve are roots, found by Newton's method from x^(3/8). `powr` has branches,
// with which these functions could not be widened.
HELPER float firstGuess(float x) { return SQRT(SQRT(x * SQRT(x))); }

HELPER float fromSrgb(float encoded) {
  float x = (encoded + 0.055f) / (1 + 0.055f), root = firstGuess(x);
#pragma unroll
  for (int step = 0; step < 3; ++step)
    root = (4 * root + x * x / (root * root * (root * root))) / 5;
  return choose(encoded <= 0.04045f, encoded / 12.92f, x * x * root);
}

HELPER float toSrgb(float linear) {
  float x = linear < 1 ? linear : 1, cube = x * SQRT(SQRT(x)), root = firstGuess(x);
#pragma unroll
  for (int step = 0; step < 3; ++step) root = (2 * root + cube / (root * root)) / 3;
  return choose(linear > 0.0031308f, 1.055f * root - 0.055f, 12.92f * linear);
}

HELPER uint decode(int c, ImagePointer image, uint low, uint high) {
  uint shift = image->format.shift[c], sign = image->format.signBit[c];
  uint bits = (shift < 32 ? low : high) >> shift & image->format.mask[c];
  int value = (bits ^ sign) - sign;
  if (rarely(image->format.encoding == ChannelNormalized)) {
    float scaled = value * image->format.scale[c];
    if (rarely(isSrgb(c, image))) scaled = fromSrgb(scaled);
    value = as_int(scaled > -1 ? scaled : -1);
  }
  if (rarely(image->format.encoding == ChannelHalf)) value = as_int((float)as_half((ushort)bits));
  return c == 3 ? value | image->format.missingAlpha : value;
}

OUT_OF_LINE uint4 __pixel_load(Descriptor image, int index) {
  uint size = image->format.size, low, high = 0;
  if (size < 4) {
    // Processors gather nothing smaller than words. An aligned one never crosses into a new page.
    uint offset = index * size + (uint)(image->address & 3);
    low = ((global uint*)(image->address & ~3ul))[offset / 4] >> offset % 4 * 8;
  } else if (size == 4) {
    low = PIXEL(Word);
  } else {
    ulong words = PIXEL(LongWord);
    low = words, high = words >> 32;
  }
  return (uint4)(decode(0, image, low, high), decode(1, image, low, high),
                 decode(2, image, low, high), decode(3, image, low, high));
}

HELPER uint encode(int c, ImagePointer image, uint bits) {
  int lowest = -image->format.signBit[c];
  if (rarely(image->format.encoding == ChannelNormalized)) {
    float unit = image->format.unit[c], value = as_float(bits);
    if (rarely(isSrgb(c, image))) value = toSrgb(value);
    float scaled = value == value ? value * unit : 0;
    scaled = scaled > lowest ? scaled : lowest;
    bits = (int)RINT(scaled < unit ? scaled : unit);
  }
  if (rarely(image->format.encoding == ChannelHalf)) bits = as_ushort((half)as_float(bits));
  if (rarely(image->format.encoding == ChannelInteger))
    bits = lowest ? CLAMP((int)bits, lowest, ~lowest) : MIN(bits, image->format.mask[c]);
  return (bits & image->format.writeMask[c]) << image->format.shift[c];
}

OUT_OF_LINE uint2 __pixel_encode(Descriptor image, uint r, uint g, uint b, uint a) {
  uint components[] = {r, g, b, a}, low = 0, high = 0;
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    uint placed = encode(c, image, components[c]);
    low |= image->format.shift[c] < 32 ? placed : 0;
    high |= image->format.shift[c] < 32 ? 0 : placed;
  }
  return (uint2)(low, high);
}

OUT_OF_LINE void __pixel_store(Descriptor image, int index, uint low, uint high) {
  if (image->format.size == 1)
    PIXEL(uchar) = low;
  else if (image->format.size == 2)
    PIXEL(ushort) = low;
  else
    PIXEL(LongWord) = (ulong)high << 32 | low;
}

// The overloads of the image functions.
#include "Texel.h"

/// Replaced by its argument, once that has been lowered.
BUILTIN __attribute__((const)) ulong __unwrap(sampler_t);

// The position that a coordinate names, by shape.
#define ZERO(like) (__typeof__(like))0
#define AT_Line(c) c, ZERO(c), ZERO(c)
#define AT_LineArray(c) c.x, ZERO(c.x), c.y
#define AT_Plane(c) c.x, c.y, ZERO(c.x)
#define AT_PlaneArray(c) c.x, c.y, c.z
#define AT_Volume(c) c.x, c.y, c.z

// How each kind of pixel, by the suffix of its functions, is made from bits and turned into them.
#define COLOR_f Floats
#define COLOR_h Floats
#define COLOR_i Ints
#define COLOR_ui Uints
#define FROM_BITS_float4 as_float4
#define FROM_BITS_int4 as_int4
#define FROM_BITS_uint4 as_uint4
#define FROM_BITS_half4(bits) __builtin_convertvector(as_float4(bits), half4)
#define FROM_BITS_float(bits) as_float4(bits).x
HELPER uint4 toBits(float4 color) { return as_uint4(color); }
HELPER uint4 toBits(int4 color) { return as_uint4(color); }
HELPER uint4 toBits(uint4 color) { return color; }
HELPER uint4 toBits(half4 color) { return as_uint4(__builtin_convertvector(color, float4)); }
HELPER uint4 toBits(float depth) { return (uint4)(as_uint(depth), 0, 0, 0); }

#define READ_AT(suffix, Pixel, shape, sampler)                                                     \
  FROM_BITS_##Pixel(__image_read(__unwrap(image), shape, COLOR_##suffix, sampler, AT_##shape(at)))

#define READ(suffix, Pixel, Image, shape, n)                                                       \
  BUILTIN Pixel read_image##suffix(Image image, VECTOR(int, n) at) {                               \
    return READ_AT(suffix, Pixel, shape, CLK_ADDRESS_NONE);                                        \
  }

#define SAMPLE(suffix, Pixel, Image, shape, Coordinate)                                            \
  BUILTIN Pixel read_image##suffix(Image image, sampler_t sampler, Coordinate at) {                \
    return READ_AT(suffix, Pixel, shape, __unwrap(sampler));                                       \
  }

#define WRITE(suffix, Pixel, Image, shape, n)                                                      \
  BUILTIN void write_image##suffix(Image image, VECTOR(int, n) at, Pixel color) {                  \
    __image_write(__unwrap(image), shape, COLOR_##suffix, AT_##shape(at), toBits(color));          \
  }

#define ACCESSES(suffix, Pixel, type, shape, n)                                                    \
  READ(suffix, Pixel, read_only type, shape, n)                                                    \
  READ(suffix, Pixel, read_write type, shape, n)                                                   \
  WRITE(suffix, Pixel, write_only type, shape, n)                                                  \
  WRITE(suffix, Pixel, read_write type, shape, n)                                                  \
  SAMPLE(suffix, Pixel, read_only type, shape, VECTOR(int, n))                                     \
  SAMPLE(suffix, Pixel, read_only type, shape, VECTOR(float, n))

#define COLOR_PIXELS(...)                                                                          \
  ACCESSES(f, float4, __VA_ARGS__)                                                                 \
  ACCESSES(h, half4, __VA_ARGS__)                                                                  \
  ACCESSES(i, int4, __VA_ARGS__)                                                                   \
  ACCESSES(ui, uint4, __VA_ARGS__)
#define DEPTH_PIXELS(...) ACCESSES(f, float, __VA_ARGS__)

#define SIZE_QUERY(Result, name, Image, part)                                                      \
  BUILTIN Result get_image_##name(Image image) { return __image_size(__unwrap(image)).part; }

#define SIZES_Line(Image) SIZE_QUERY(int, width, Image, x)
#define SIZES_LineArray(Image)                                                                     \
  SIZES_Line(Image)                                                                                \
  SIZE_QUERY(size_t, array_size, Image, z)
#define SIZES_Plane(Image)                                                                         \
  SIZES_Line(Image)                                                                                \
  SIZE_QUERY(int, height, Image, y)                                                                \
  SIZE_QUERY(int2, dim, Image, xy)
#define SIZES_PlaneArray(Image)                                                                    \
  SIZES_Plane(Image)                                                                               \
  SIZE_QUERY(size_t, array_size, Image, z)
#define SIZES_Volume(Image)                                                                        \
  SIZES_Line(Image)                                                                                \
  SIZE_QUERY(int, height, Image, y)                                                                \
  SIZE_QUERY(int, depth, Image, z)                                                                 \
  SIZE_QUERY(int4, dim, Image, xyzw)

#define QUERIES(Image, shape)                                                                      \
  BUILTIN __attribute__((const)) ImagePointer __unwrap(Image);                                     \
  BUILTIN int get_image_channel_order(Image image) { return __image_format(__unwrap(image)).x; }   \
  BUILTIN int get_image_channel_data_type(Image image) {                                           \
    return __image_format(__unwrap(image)).y;                                                      \
  }                                                                                                \
  SIZES_##shape(Image)

/// `n` is the width of a coordinate.
#define IMAGE_TYPE(type, shape, n, pixels)                                                         \
  QUERIES(read_only type, shape)                                                                   \
  QUERIES(write_only type, shape)                                                                  \
  QUERIES(read_write type, shape)                                                                  \
  pixels(type, shape, n)

IMAGE_TYPE(image1d_t, Line, , COLOR_PIXELS)
IMAGE_TYPE(image1d_buffer_t, Line, , COLOR_PIXELS)
IMAGE_TYPE(image1d_array_t, LineArray, 2, COLOR_PIXELS)
IMAGE_TYPE(image2d_t, Plane, 2, COLOR_PIXELS)
IMAGE_TYPE(image2d_depth_t, Plane, 2, DEPTH_PIXELS)
IMAGE_TYPE(image2d_array_t, PlaneArray, 4, COLOR_PIXELS)
IMAGE_TYPE(image2d_array_depth_t, PlaneArray, 4, DEPTH_PIXELS)
IMAGE_TYPE(image3d_t, Volume, 4, COLOR_PIXELS)

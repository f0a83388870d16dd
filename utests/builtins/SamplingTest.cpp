// Images from inside kernels: pixel formats, addressing and filtering.
#include "../api/Fixture.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cruller::test {
namespace {

using Floats = std::vector<float>;

DEVICE_SUITE(Sampling);

cl_mem makeImage(Session& session, cl_image_format format, cl_image_desc shape, void* pixels) {
  return session.make(clCreateImage, session.context, pixels ? CL_MEM_COPY_HOST_PTR : 0, &format,
                      &shape, pixels);
}

constexpr size_t origin[3] = {};

std::vector<cl_uchar> bytesOf(Session& session, cl_mem image, size_t width, size_t height) {
  std::vector<cl_uchar> bytes(width * height *
                              info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
  size_t region[] = {width, height, 1};
  CHECK_CL(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region, 0, 0, bytes.data(), 0,
                              nullptr, nullptr));
  return bytes;
}

TEST_P(Sampling, PixelsReadAsTheirFormatSays) {
  struct Case {
    cl_image_format format;
    uint64_t pixel;
    Floats color;
  };
  const Case cases[] = {{{CL_R, CL_UNORM_INT8}, 0xFF, {1, 0, 0, 1}},
                        {{CL_A, CL_SNORM_INT8}, 0x80, {0, 0, 0, -1}},
                        {{CL_RG, CL_SNORM_INT16}, 0x8001'7FFF, {1, -1, 0, 1}},
                        {{CL_BGRA, CL_UNORM_INT8}, 0x00FF'3300, {1, 0.2, 0, 0}},
                        {{CL_INTENSITY, CL_HALF_FLOAT}, 0xC000, {-2, -2, -2, -2}},
                        {{CL_LUMINANCE, CL_FLOAT}, 0x4040'0000, {3, 3, 3, 1}},
                        {{CL_RGB, CL_UNORM_SHORT_565}, 0xF81F, {1, 0, 1, 1}},
                        {{CL_RGBA, CL_UNORM_INT16}, 0xFFFF'0000'3333'0000, {0, 0.2, 0, 1}}};
  cl_mem out = makeBuffer(sizeof(cl_float4));
  // A GPU reads the second with its texture units, where it can.
  for (const auto& [type, name] :
       {std::pair<cl_mem_object_type, std::string>{CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
        {CL_MEM_OBJECT_IMAGE2D, "image2d_t"}}) {
    cl_kernel kernel = makeKernel("kernel void k(global float4* out, read_only " + name +
                                  " image) {"
                                  "  *out = read_imagef(image, " +
                                  (type == CL_MEM_OBJECT_IMAGE1D ? "0" : "(int2)0") + "); }");
    for (Case each : cases) {
      setArguments(kernel, out, makeImage(*this, each.format, {type, 1, 1}, &each.pixel));
      launch(kernel, {1});
      EXPECT_THAT(read<float>(out), testing::Pointwise(testing::FloatEq(), each.color))
          << name << " " << std::hex << each.format.image_channel_order;
    }
  }
}

TEST_P(Sampling, NearestPixelsAndBordersAreExactAtAnyPitch) {
  constexpr size_t width = 3, height = 2;
  Ints pixels = iota(width * height);
  const float below = std::nextafter(1.0f, 0.0f);
  cl_mem at = upload(Floats{below, below, 1, 1, 2.9999f, 0, -1e-5f, 0, 3, 1, 0, 1e30f});
  cl_mem out = makeBuffer(6 * sizeof(cl_int4));
  cl_kernel kernel = makeKernel(R"(
    constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void k(global int4* out, global float2* at, read_only image2d_t image) {
      int i = get_global_id(0);
      out[i] = (int4)(read_imagei(image, border, at[i]).xyw, read_imagei(image, edge, (int2)(i - 2, i)).x);
    })");
  // The driver pads the rows of its own memory, and cannot pad those of the application's.
  for (cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
    const cl_image_format format{CL_R, CL_SIGNED_INT32};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height};
    cl_mem image = make(clCreateImage, context, flags, &format, &shape, pixels.data());
    EXPECT_EQ(info<size_t>(clGetImageInfo, image, CL_IMAGE_ROW_PITCH), width * sizeof(cl_int));
    setArguments(kernel, out, at, image);
    launch(kernel, {6});
    EXPECT_EQ(read(out),
              (Ints{0, 0, 1, 0, 4, 0, 1, 3, 2, 0, 1, 3, 0, 0, 1, 4, 0, 0, 1, 5, 0, 0, 1, 5}))
        << flags;
  }
}

TEST_P(Sampling, SrgbPixelsAreLinearInKernels) {
  std::vector<cl_uchar> bytes;
  for (int level = 0; level < 256; ++level) bytes.insert(bytes.end(), 4, level);
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 256, 1};
  cl_mem linear = makeImage(*this, {CL_BGRA, CL_UNORM_INT8}, shape, bytes.data());
  cl_image_desc view = shape;
  view.mem_object = linear;
  cl_mem out = makeBuffer(256 * sizeof(cl_float4));
  cl_kernel kernel = make(clCreateKernel,
                          build(R"(
    kernel void k(global float4* out, read_write image2d_t image) {
      int2 at = (int2)(get_global_id(0), 0);
      out[at.x] = read_imagef(image, at);
      write_imagef(image, at, out[at.x]);
    })",
                                "-cl-std=CL3.0"),
                          "k");
  setArguments(kernel, out, makeImage(*this, {CL_sBGRA, CL_UNORM_INT8}, view, nullptr));
  launch(kernel, {256});
  Floats expected;
  for (int level = 0; level < 256; ++level) {
    const double x = level / 255.0;
    expected.insert(expected.end(), 3,
                    x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
    expected.push_back(x);
  }
  const Floats colors = read<float>(out);
  EXPECT_THAT(colors, testing::Pointwise(testing::FloatNear(1e-6), expected));
  EXPECT_EQ(colors[255 * 4], 1);
  EXPECT_EQ(bytesOf(*this, linear, 256, 1), bytes);
}

TEST_P(Sampling, KernelsWriteAndCopyEveryFormatAsTheHostFillsIt) {
  cl_program program = build(R"(
    #define KERNEL(suffix, Color)                                                                 \
      kernel void suffix(read_only image2d_t from, write_only image2d_t to, Color color) {        \
        int2 at = (int2)(get_global_id(0), get_global_id(1));                                     \
        write_image##suffix(to, at, at.y == 1 ? color : read_image##suffix(from, at));            \
      }
    KERNEL(f, float4) KERNEL(i, int4) KERNEL(ui, uint4))");
  cl_uint count = 0;
  std::vector<cl_image_format> formats(1000);
  CHECK_CL(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                      formats.size(), formats.data(), &count));
  formats.resize(count);
  ASSERT_GE(count, 11u);

  constexpr size_t region[] = {37, 3, 1};
  for (cl_image_format format : formats) {
    if (format.image_channel_order == CL_DEPTH) continue;
    cl_channel_type type = format.image_channel_data_type;
    const char* suffix = type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32       ? "i"
                         : type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? "ui"
                                                                                 : "f";
    auto color = *suffix == 'f' ? std::bit_cast<cl_int4>(cl_float4{{0.3f, -0.7f, 2.5f, 0.5f}})
                                : cl_int4{{100, -200, 40'000, 7}};
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, region[0], region[1]};
    cl_mem filled = makeImage(*this, format, shape, nullptr);
    cl_mem written = makeImage(*this, format, shape, nullptr);
    CHECK_CL(clEnqueueFillImage(queue, filled, &color, origin, region, 0, nullptr, nullptr));
    cl_kernel kernel = make(clCreateKernel, program, suffix);
    setArguments(kernel, filled, written, color);
    // Beyond the image too: those writes are dropped.
    launch(kernel, {48, 4});
    EXPECT_EQ(bytesOf(*this, written, region[0], region[1]),
              bytesOf(*this, filled, region[0], region[1]))
        << std::hex << format.image_channel_order << " " << type;
  }
}

/// The pixels that a coordinate touches along one axis, with their weights. -1 is the border.
std::array<std::pair<int, float>, 2> taps(float s, int size, cl_addressing_mode mode,
                                          bool filters) {
  if (mode == CL_ADDRESS_REPEAT) s -= std::floor(s);
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) s = std::abs(s - 2 * std::rint(s / 2));
  float u = s * size - (filters ? 0.5f : 0), weight = filters ? u - std::floor(u) : 0;
  auto address = [&](int i) {
    if (mode == CL_ADDRESS_REPEAT) return (i + size) % size;
    return mode == CL_ADDRESS_CLAMP && (i < 0 || i >= size) ? -1 : std::clamp(i, 0, size - 1);
  };
  return {{{address(std::floor(u)), 1 - weight}, {address(std::floor(u) + 1), weight}}};
}

TEST_P(Sampling, EveryAddressingModeWithAndWithoutFiltering) {
  constexpr int width = 5, height = 4, depth = 3, points = 300;
  Floats pixels, coordinates;
  for (int i : iota(width * height * depth)) pixels.push_back(1 + i * i % 17);
  // The specification leaves open to which side a texture unit mirrors the edge of a pixel.
  const float nudge = GetParam() == "cuda" ? 1.0f / 1024 : 0;
  for (int i : iota(4 * points)) coordinates.push_back((i * i % 211 - 100) / 64.0f + nudge);
  cl_mem image = makeImage(*this, {CL_R, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE3D, width, height, depth},
                           pixels.data());
  cl_mem plane =
      makeImage(*this, {CL_R, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D, width, height}, pixels.data());
  cl_mem at = upload(coordinates), out = makeBuffer(points * sizeof(cl_float2));
  cl_kernel kernel = makeKernel(R"(
    kernel void k(global float2* out, global float4* at, read_only image3d_t image,
                  read_only image2d_t plane, sampler_t sampler) {
      int i = get_global_id(0);
      out[i] = (float2)(read_imagef(image, sampler, at[i]).x, read_imagef(plane, sampler, at[i].xy).x);
    })");

  for (cl_addressing_mode mode : {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                  CL_ADDRESS_MIRRORED_REPEAT}) {
    for (bool filters : {false, true}) {
      cl_sampler_properties properties[] = {
          CL_SAMPLER_ADDRESSING_MODE, mode, CL_SAMPLER_FILTER_MODE,
          cl_filter_mode(filters ? CL_FILTER_LINEAR : CL_FILTER_NEAREST), 0};
      setArguments(kernel, out, at, image, plane,
                   make(clCreateSamplerWithProperties, context, properties));
      launch(kernel, {points});
      Floats expected(2 * points);
      for (int i : iota(points))
        for (auto [x, a] : taps(coordinates[4 * i], width, mode, filters))
          for (auto [y, b] : taps(coordinates[4 * i + 1], height, mode, filters)) {
            if (x >= 0 && y >= 0) expected[2 * i + 1] += a * b * pixels[y * width + x];
            for (auto [z, c] : taps(coordinates[4 * i + 2], depth, mode, filters))
              if (x >= 0 && y >= 0 && z >= 0)
                expected[2 * i] += a * b * c * pixels[(z * height + y) * width + x];
          }
      // Texture units have weights of eight bits.
      const float error = GetParam() == "cuda" && filters ? 17.0f / 256 : 1e-4f;
      EXPECT_THAT(read<float>(out), testing::Pointwise(testing::FloatNear(error), expected))
          << std::hex << mode << " " << filters;
    }
  }
}

TEST_P(Sampling, ArraysRoundAndClampTheirLayerAndNoCoordinateLeavesTheImage) {
  Ints pixels = iota(6);
  cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 2, .image_array_size = 3};
  cl_mem image = makeImage(*this, {CL_R, CL_SIGNED_INT32}, shape, pixels.data());
  cl_mem at = upload(Floats{1, 0.6, 0, 9, 1, -9, 1e30, 1.4, -INFINITY, 2, NAN, NAN});
  cl_mem out = makeBuffer(6 * sizeof(cl_int));
  launch(makeKernel(R"(
    constant sampler_t sampler = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    kernel void k(global int* out, global float2* at, read_only image1d_array_t image) {
      out[get_global_id(0)] = read_imagei(image, sampler, at[get_global_id(0)]).x +
                              100 * get_image_array_size(image) + 10 * get_image_width(image);
    })",
                    out, at, image),
         {6});
  EXPECT_EQ(read(out), (Ints{323, 324, 321, 323, 324, 320}));
}

} // namespace
} // namespace cruller::test

// Images and samplers as the host sees them.
#include "Fixture.h"

namespace cruller::test {
namespace {

DEVICE_SUITE(Images);

constexpr cl_image_format oneInt{CL_R, CL_SIGNED_INT32};
constexpr size_t zero[3] = {};

cl_mem makeImage(Session& session, cl_image_desc desc, cl_mem_flags flags = 0,
                 void* host = nullptr) {
  return session.make(clCreateImage, session.context, flags, &oneInt, &desc, host);
}

Ints readImage(Session& session, cl_mem image, const Sizes& region, const size_t* origin = zero) {
  Ints pixels(region[0] * region[1] * region[2]);
  CHECK_CL(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region.data(), 0, 0,
                              pixels.data(), 0, nullptr, nullptr));
  return pixels;
}

TEST_P(Images, OfEveryTypeFollowTheHostsPitches) {
  struct Case {
    cl_image_desc desc;
    Sizes last;
    const char* type;
    const char* coordinates;
    cl_int expected;
  };
  const Case cases[] = {
      {{CL_MEM_OBJECT_IMAGE1D, 3}, {2, 0, 0}, "image1d_t", "2", 2},
      {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 2, 16, 32},
       {2, 1, 0},
       "image1d_array_t",
       "(int2)(2, 1)",
       10},
      {{CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 20}, {2, 1, 0}, "image2d_t", "(int2)(2, 1)", 7},
      {{CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 2, 0, 2, 16, 48},
       {2, 1, 1},
       "image2d_array_t",
       "(int4)(2, 1, 1, 0)",
       18},
      {{CL_MEM_OBJECT_IMAGE3D, 3, 2, 4, 0, 16, 48},
       {2, 1, 3},
       "image3d_t",
       "(int4)(2, 1, 3, 0)",
       42}};
  for (const Case& c : cases) {
    SCOPED_TRACE(c.type);
    cl_kernel kernel = makeKernel(std::string("kernel void k(global int* o, ") + c.type +
                                  " image) { *o = read_imagei(image, " + c.coordinates + ").x; }");
    for (cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
      static Ints host = iota(64);
      cl_mem image = makeImage(*this, c.desc, flags, host.data()), out = makeBuffer(4);
      EXPECT_EQ(readImage(*this, image, {1, 1, 1}, c.last.data()), Ints{c.expected});
      setArguments(kernel, out, image);
      launch(kernel, {1});
      EXPECT_EQ(read(out), Ints{c.expected});

      size_t rowPitch = 0, slicePitch = 0, one[3] = {1, 1, 1};
      auto* mapped = static_cast<cl_int*>(
          clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, c.last.data(), one, &rowPitch,
                            &slicePitch, 0, nullptr, nullptr, nullptr));
      ASSERT_NE(mapped, nullptr);
      EXPECT_EQ(*mapped, c.expected);
      EXPECT_EQ(slicePitch, c.desc.image_slice_pitch);
      CHECK_CL(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
    }
  }
}

TEST_P(Images, AreWrittenFilledAndCopied) {
  cl_mem plane = makeImage(*this, {CL_MEM_OBJECT_IMAGE2D, 3, 2});
  cl_mem rows = makeImage(*this, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 0, 3});
  const size_t whole[3] = {3, 2, 1}, allRows[3] = {4, 3, 1}, inset[3] = {1, 1, 0};
  const Ints padded = iota(8);
  const cl_int4 grey{{9, 0, 0, 0}};
  CHECK_CL(clEnqueueWriteImage(queue, plane, CL_FALSE, zero, whole, 16, 0, padded.data(), 0,
                               nullptr, nullptr));
  CHECK_CL(clEnqueueFillImage(queue, rows, &grey, zero, allRows, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueCopyImage(queue, plane, rows, zero, inset, whole, 0, nullptr, nullptr));
  EXPECT_EQ(readImage(*this, rows, {4, 3, 1}), (Ints{9, 9, 9, 9, 9, 0, 1, 2, 9, 4, 5, 6}));

  cl_mem buffer = upload(Ints(7, -1));
  CHECK_CL(clEnqueueCopyImageToBuffer(queue, rows, buffer, inset, whole, 4, 0, nullptr, nullptr));
  CHECK_CL(clEnqueueCopyBufferToImage(queue, buffer, plane, 0, zero, whole, 0, nullptr, nullptr));
  EXPECT_EQ(readImage(*this, plane, {3, 2, 1}), (Ints{-1, 0, 1, 2, 4, 5}));

  EXPECT_EQ(clEnqueueCopyImage(queue, rows, rows, zero, inset, whole, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueFillImage(queue, plane, &grey, inset, whole, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_P(Images, ShareTheBytesOfTheirBuffer) {
  cl_mem buffer = upload(Ints(8));
  cl_mem image = makeImage(*this, {CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 16, 0, 0, 0, {buffer}});
  launch(makeKernel(R"(kernel void k(write_only image2d_t image) {
                         write_imagei(image, (int2)(get_global_id(0), get_global_id(1)), 5);
                       })",
                    image),
         {3, 2});
  EXPECT_EQ(read(buffer), (Ints{5, 5, 5, 0, 5, 5, 5, 0}));
  cl_mem line = makeImage(*this, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5, 0, 0, 0, 0, 0, 0, 0, {buffer}});
  EXPECT_EQ(readImage(*this, line, {5, 1, 1}), (Ints{5, 5, 5, 0, 5}));
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, line, CL_MEM_ASSOCIATED_MEMOBJECT), buffer);
}

TEST_P(Images, AreRefusedForBadDescriptions) {
  auto errorFor = [&](cl_image_desc desc, cl_image_format format = oneInt) {
    return errorOf(clCreateImage, context, 0, &format, &desc, nullptr);
  };
  const cl_image_desc plane{CL_MEM_OBJECT_IMAGE2D, 4, 4};
  EXPECT_EQ(errorFor(plane, {CL_RGB, CL_FLOAT}), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(errorFor(plane, {CL_sRGBx, CL_UNORM_INT8}), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(errorFor({CL_MEM_OBJECT_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(errorFor({CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 16}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(errorFor({CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(errorFor({CL_MEM_OBJECT_IMAGE2D, 4, 0}), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(errorFor({CL_MEM_OBJECT_IMAGE3D, 2048, 2048, 2048}), CL_INVALID_IMAGE_SIZE);

  alignas(2) char pixels[33];
  const cl_image_format twoBytes{CL_R, CL_UNSIGNED_INT16};
  EXPECT_EQ(errorOf(clCreateImage, context, CL_MEM_USE_HOST_PTR, &twoBytes, &plane, pixels + 1),
            CL_INVALID_HOST_PTR);
  cl_image_desc view = plane;
  view.mem_object = makeBuffer(32, CL_MEM_USE_HOST_PTR, pixels + 1);
  EXPECT_EQ(errorFor(view, twoBytes), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST_P(Images, MustSuitTheirArgument) {
  cl_kernel kernel = makeKernel("kernel void k(read_only image2d_t image) {}");
  auto errorFor = [&](cl_mem memory) { return clSetKernelArg(kernel, 0, sizeof memory, &memory); };
  EXPECT_EQ(errorFor(makeBuffer(4)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(errorFor(makeImage(*this, {CL_MEM_OBJECT_IMAGE1D, 4})), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(errorFor(makeImage(*this, {CL_MEM_OBJECT_IMAGE2D, 4, 4}, CL_MEM_WRITE_ONLY)),
            CL_INVALID_ARG_VALUE);
}

TEST_P(Images, AreReadThroughTheHostsSamplers) {
  Ints host{10, 11, 12, 13};
  cl_mem image = makeImage(*this, {CL_MEM_OBJECT_IMAGE1D, 4}, CL_MEM_COPY_HOST_PTR, host.data());
  cl_mem out = makeBuffer(4);
  cl_kernel kernel = makeKernel("kernel void k(global int* o, image1d_t image, sampler_t s) { *o = "
                                "read_imagei(image, s, 1.3f).x; }");
  auto sample = [&](cl_bool normalized, cl_addressing_mode mode) {
    setArguments(kernel, out, image,
                 make(clCreateSampler, context, normalized, mode, CL_FILTER_NEAREST));
    launch(kernel, {1});
    return read(out)[0];
  };
  EXPECT_EQ(sample(CL_FALSE, CL_ADDRESS_NONE), 11);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_CLAMP), 0);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE), 13);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_REPEAT), 11);
  EXPECT_EQ(sample(CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT), 12);
  EXPECT_EQ(errorOf(clCreateSampler, context, CL_TRUE, 0, CL_FILTER_NEAREST), CL_INVALID_VALUE);
}

} // namespace
} // namespace cruller::test

// C++ for OpenCL.
#include "Features.h"

#include <CL/cl_ext.h>

namespace cruller::test {
namespace {

DEVICE_SUITE(Cxx);

TEST_P(Cxx, HasTemplatesLambdasAndClasses) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_generic_address_space"));
  EXPECT_EQ(info<cl_version>(clGetDeviceInfo, device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT),
            CL_MAKE_VERSION(1, 0, 0));
  for (auto [option, version] : {std::pair{"-cl-std=CLC++", 100}, {"-cl-std=CLC++2021", 202100}}) {
    cl_mem data = upload(Ints{3, 4});
    cl_kernel kernel = make(clCreateKernel,
                            build(R"(
      template <class T> struct Sum {
        T total = 0;
        Sum& operator+=(const T& more) { total += more; return *this; }
      };
      template <class F> inline void twice(F step) { step(); step(); }
      kernel void k(global int* data) {
        global int& own = data[get_global_id(0)];
        Sum<float> sum;
        twice([&] { sum += sqrt(float(own * own)); });
        own = round(sum.total) + __OPENCL_CPP_VERSION__;
      })",
                                  option),
                            "k");
    setArguments(kernel, data);
    launch(kernel, {2});
    EXPECT_EQ(read(data), (Ints{version + 6, version + 8}));
  }
}

TEST_P(Cxx, ObjectsLiveAsLongAsTheirProgram) {
  SKIP_UNLESS(hasFeature(device, "__opencl_c_program_scope_global_variables"));
  testing::internal::CaptureStdout();
  {
    Session session(device);
    cl_program program = session.build(R"(
      struct Counter {
        Counter(int start) : value(start * get_global_size(0)) { printf("+%d", value); }
        ~Counter() { printf("-%d", value); }
        int value;
      };
      Counter first(10), others[] = {20, first.value + 20};
      kernel void k(global int* out) {
        static Counter once(5);
        *out = ++first.value + others[1].value;
      })",
                                       "-cl-std=CLC++2021");
    EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    EXPECT_TRUE(info<cl_bool>(clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
    cl_mem out = session.makeBuffer(4);
    for (int expected : {41, 42}) {
      cl_kernel kernel = session.make(clCreateKernel, program, "k");
      setArguments(kernel, out);
      session.launch(kernel, {1});
      EXPECT_EQ(session.read(out), Ints{expected});
    }
  }
  const std::string printed = testing::internal::GetCapturedStdout();
  // A GPU may still be running the destructors.
  EXPECT_THAT(printed,
              testing::StartsWith(GetParam() == "cpu" ? "+10+20+30+5-5-30-20-12" : "+10+20+30"));
}

} // namespace
} // namespace cruller::test

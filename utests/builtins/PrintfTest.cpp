// printf, from the kernel to standard output.
#include "../api/Fixture.h"

#include <algorithm>
#include <sstream>

namespace cruller::test {
namespace {

DEVICE_SUITE(Printf);

std::string printed(Session& session, const std::string& body, size_t workItems = 1,
                    cl_mem out = nullptr) {
  cl_kernel kernel = session.makeKernel("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                        "kernel void k(global int* out) {"
                                        "int i = get_global_id(0);" +
                                            body + "}",
                                        out);
  testing::internal::CaptureStdout();
  cl_int launched = session.tryLaunch(kernel, {workItems});
  cl_int finished = clFinish(session.queue);
  std::string text = testing::internal::GetCapturedStdout();
  CHECK_CL(launched);
  CHECK_CL(finished);
  return text;
}

TEST_P(Printf, FormatsScalarsAsCDoes) {
  EXPECT_EQ(printed(*this, R"(
    printf("%d %u %#x %05o|%-4c|%+.2f %e %G 100%%\n", -1, -1, 255, 8, 'z', 1.005f, 1e100, 1e-5f);
    printf("%hhd %hu %ld %lx %a %f\n", 255, -1, LONG_MIN, ULONG_MAX, 0.5f, -INFINITY);
    printf("[%*d] [%.*s] [%6s]\n", -4, 7, 2, "text", "é");)"),
            "-1 4294967295 0xff 00010|z   |+1.00 1.000000e+100 1E-05 100%\n"
            "-1 65535 -9223372036854775808 ffffffffffffffff 0x1p-1 -inf\n"
            "[7   ] [te] [    é]\n");
}

TEST_P(Printf, FormatsEachElementOfAVector) {
  EXPECT_EQ(printed(*this, R"(
    printf("%v3hhd %#v2hhx %4.1v2hlf %v2hg %v2lg %v4ld %d", (char3)(-1, 0, 1), (uchar2)(200, 1),
           (float2)(1, -2), (half2)(0.5, 3), (double2)(1e300, 0), (long4)(1L << 40), 9);)"),
            "-1,0,1 0xc8,0x1  1.0,-2.0 0.5,3 1e+300,0 "
            "1099511627776,1099511627776,1099511627776,1099511627776 9");
}

TEST_P(Printf, TextsAndFormatsMayBeChosenAtRunTime) {
  EXPECT_THAT(printed(*this, R"(printf(i ? "%s\n" : "<%s>\n", i ? "one" : "a longer zero");)", 2),
              testing::AnyOf("<a longer zero>\none\n", "one\n<a longer zero>\n"));
}

TEST_P(Printf, AMismatchedConversionIsPrintedAsWritten) {
  EXPECT_EQ(printed(*this, R"(printf("%s %f %d %n %d %", 1, 2, 3);)"), "%s %f 3 %n %d %");
}

TEST_P(Printf, LinesWrittenInPiecesDoNotMix) {
  std::istringstream text(printed(
      *this, R"(printf("%d:", i); for (int n = 0; n < i % 3; ++n) printf(" %d", i); printf("\n");)",
      200));
  std::vector<std::string> lines, expected;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  for (int i : iota(200)) {
    expected.push_back(std::to_string(i) + ":");
    for (int n = 0; n < i % 3; ++n) expected.back() += " " + std::to_string(i);
  }
  std::ranges::sort(lines);
  std::ranges::sort(expected);
  EXPECT_EQ(lines, expected);
}

TEST_P(Printf, WorkItemsMayTakeTurnsToWriteOneLine) {
  cl_kernel kernel = makeKernel(R"(kernel void k() {
    for (int turn = 0; turn < 4; ++turn) {
      if (get_local_id(0) == turn) printf("%d ", turn);
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) printf("\n");
  })");
  testing::internal::CaptureStdout();
  tryLaunch(kernel, {4}, {4});
  clFinish(queue);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "0 1 2 3 \n");
}

TEST_P(Printf, LinesThatLoseTheirEndToAFullBufferDoNotMix) {
  size_t items = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE) / 32;
  std::istringstream text(printed(*this, R"(printf("<"); printf(">"); printf("\n");)", items));
  for (std::string line; std::getline(text, line);)
    ASSERT_TRUE(line == "<>" || line == "<") << line;
}

TEST_P(Printf, CallsThatFindTheBufferFullFailAndTheOthersPrintWhole) {
  size_t calls = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE) / 16;
  cl_mem results = makeBuffer(calls * sizeof(cl_int));
  std::string text = printed(*this, R"(out[i] = printf("%d %d\n", 1, 2);)", calls, results);
  Ints codes = read(results);
  size_t failed = std::ranges::count(codes, -1), succeeded = std::ranges::count(codes, 0);
  EXPECT_GT(failed, 0u);
  EXPECT_EQ(failed + succeeded, calls);
  EXPECT_EQ(text.size(), succeeded * std::size("1 2"));
}

} // namespace
} // namespace cruller::test

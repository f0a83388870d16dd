// What the driver says about itself: its settings, its log and its failures.
#include "Fixture.h"

namespace cruller::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Two launches on two queues, the second waiting for the first; then a mistake.
void work() {
  Session session(findDevice("cpu"));
  cl_kernel kernel =
      session.makeKernel("kernel void k(global int* o) {}", session.makeBuffer(4096));
  const size_t range[] = {8, 6};
  cl_event first = nullptr;
  CHECK_CL(clEnqueueNDRangeKernel(session.queue, kernel, 2, nullptr, range, nullptr, 0, nullptr,
                                  &first));
  session.own(first);
  cl_command_queue other = session.makeQueue();
  CHECK_CL(clEnqueueTask(other, kernel, 1, &first, nullptr));
  CHECK_CL(clFinish(other));
  EXPECT_EQ(errorOf(clCreateKernel, session.build(""), "a \"b\"\n"), CL_INVALID_KERNEL_NAME);
}

TEST(Log, IsSilentByDefault) { EXPECT_IN_NEW_PROCESS(testing::Eq(""), work()); }

TEST(Log, ShowsCallsWithTheirArgumentsAndResults) {
  EXPECT_IN_NEW_PROCESS(
      AllOf(ContainsRegex(
                R"(cruller [0-9:.]{15} [0-9]+/[0-9]+ info api [A-Za-z]+\.cpp:[0-9]+: clFinish)"),
            ContainsRegex(
                R"(clCreateBuffer\(context=0x[0-9a-f]+, flags=0x1, size=4096, host_ptr=NULL, )"
                R"(errcode_ret=CL_SUCCESS\) = 0x)"),
            HasSubstr("global_work_size={8, 6}, local_work_size=NULL"),
            HasSubstr(R"(kernel_name="a \"b\"\n", errcode_ret=CL_INVALID_KERNEL_NAME) = NULL)"),
            HasSubstr("(k 8 x 6) enters"), Not(HasSubstr(" memory "))),
      setenv("CRULLER_LOG_LEVEL", "info", 1), setenv("CRULLER_LOG_MASK", "api,queue", 1), work());
}

TEST(Log, KeepsToItsLevelAndItsFile) {
  EXPECT_IN_NEW_PROCESS(testing::Eq(""), {
    setenv("CRULLER_LOG_LEVEL", "error", 1);
    setenv("CRULLER_LOG_FILE", (scratchFolder() / "log-%p").c_str(), 1);
    work();
    EXPECT_THAT(readText(scratchFolder() / ("log-" + std::to_string(getpid()))),
                AllOf(HasSubstr("clCreateKernel: the program has no kernel named"),
                      Not(HasSubstr(" info "))));
  });
}

TEST(Settings, WithABadValueSaySoAndKeepTheirDefault) {
  EXPECT_IN_NEW_PROCESS(AllOf(HasSubstr("ignoring CRULLER_THREADS=-2"),
                              HasSubstr("cannot open the trace file /no/such/trace")),
                        setenv("CRULLER_THREADS", "-2", 1),
                        setenv("CRULLER_TRACE_FILE", "/no/such/trace", 1), work());
}

cl_uint computeUnits() {
  return info<cl_uint>(clGetDeviceInfo, findDevice("cpu"), CL_DEVICE_MAX_COMPUTE_UNITS);
}

TEST(Settings, SetTheNumberOfThreads) {
  EXPECT_IN_NEW_PROCESS("", setenv("CRULLER_THREADS", "5", 1); EXPECT_EQ(computeUnits(), 5U));
}

TEST(Settings, LeaveTheNumberOfThreadsToTheAffinity) {
  EXPECT_IN_NEW_PROCESS("", {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    EXPECT_EQ(computeUnits(), 1U);
  });
}

TEST(Failure, OfARunningCommandReachesItsEventTheCallbackAndTheNextWait) {
  Session session(findDevice("cpu"));
  cl_event event = nullptr;
  auto fail = [](void*) { throw std::runtime_error("no luck"); };
  CHECK_CL(clEnqueueNativeKernel(session.queue, fail, nullptr, 0, 0, nullptr, nullptr, 0, nullptr,
                                 &event));
  session.own(event);
  while (info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0) sched_yield();
  EXPECT_THAT(session.lastError(), AllOf(HasSubstr("NativeKernel failed"), HasSubstr("no luck")));
  EXPECT_EQ(clFinish(session.queue), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFinish(session.queue), CL_SUCCESS);
}

} // namespace
} // namespace cruller::test

// The order of commands, and what events tell of them.
#include "Fixture.h"

#include <future>
#include <thread>

namespace cruller::test {
namespace {

DEVICE_SUITE(Events);

cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Its result tells the order in which the launches ran.
constexpr const char* append =
    "kernel void k(global uint* o, uint digit) { *o = *o * 31 + digit; }";

cl_event appendAfter(Session& session, cl_command_queue queue, cl_kernel kernel, cl_uint digit,
                     const std::vector<cl_event>& waits = {}) {
  cl_event event = nullptr;
  CHECK_CL(clSetKernelArg(kernel, 1, sizeof digit, &digit));
  CHECK_CL(
      clEnqueueTask(queue, kernel, waits.size(), waits.empty() ? nullptr : waits.data(), &event));
  return session.own(event);
}

void onStatus(cl_event event, cl_int status, std::function<void(cl_int)> body) {
  auto call = [](cl_event, cl_int reached, void* data) {
    std::unique_ptr<std::function<void(cl_int)>> function(
        static_cast<std::function<void(cl_int)>*>(data));
    (*function)(reached);
  };
  CHECK_CL(clSetEventCallback(event, status, call, new std::function(std::move(body))));
}

TEST_P(Events, KeepALongChainAcrossQueuesInOrder) {
  cl_mem out = upload(Ints{0});
  cl_kernel kernel = makeKernel(append, out);
  const cl_command_queue queues[] = {queue, makeQueue(),
                                     makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  cl_uint expected = 0;
  for (bool gated : {false, true}) {
    cl_event gate = make(clCreateUserEvent, context), last = gate;
    if (!gated) CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    for (cl_uint i = 0; i < 5000; ++i) {
      last = appendAfter(*this, queues[i % 7 % 3], kernel, i, {last});
      expected = expected * 31 + i;
    }
    if (gated) CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_CL(clWaitForEvents(1, &last));
    EXPECT_EQ(read<cl_uint>(out)[0], expected);
  }
}

TEST_P(Events, OvertakeOnlyInAnOutOfOrderQueueAndOnlyUpToABarrier) {
  cl_mem out = upload(Ints{0});
  cl_kernel kernel = makeKernel(append, out);
  queue = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = make(clCreateUserEvent, context), marker = nullptr;
  appendAfter(*this, queue, kernel, 1, {gate});
  CHECK_CL(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker));
  cl_event early = appendAfter(*this, queue, kernel, 2);
  CHECK_CL(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr));
  cl_event late = appendAfter(*this, queue, kernel, 3);

  CHECK_CL(clWaitForEvents(1, &early));
  EXPECT_EQ(statusOf(own(marker)), CL_QUEUED);
  EXPECT_EQ(statusOf(late), CL_QUEUED);
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_CL(clFinish(queue));
  EXPECT_EQ(read(out)[0], (2 * 31 + 1) * 31 + 3);
}

TEST_P(Events, CompleteWithNoFlushAndNoWait) {
  cl_kernel kernel = makeKernel(append, upload(Ints{0}));
  std::promise<cl_int> reached;
  onStatus(appendAfter(*this, queue, kernel, 1), CL_COMPLETE,
           [&](cl_int status) { reached.set_value(status); });
  EXPECT_EQ(reached.get_future().get(), CL_COMPLETE);
  CHECK_CL(clFinish(queue));
}

TEST(Enqueueing, ReturnsBeforeAKernelThatPollsTheHostEndsHoweverBriefItHasBeen) {
  Session session(findDevice("cpu"));
  alignas(128) std::atomic<cl_int> hold = 0;
  cl_kernel kernel =
      session.makeKernel("kernel void k(volatile global int* hold) { while (*hold); }",
                         session.makeBuffer(4, CL_MEM_USE_HOST_PTR, &hold));
  for (int i = 0; i < 100; ++i) {
    hold = i == 99;
    session.launch(kernel, {1});
    hold = 0;
    EXPECT_EQ(clFinish(session.queue), CL_SUCCESS);
  }
}

TEST_P(Events, HaveCalledBackInOrderWhenAWaitEnds) {
  cl_event gate = make(clCreateUserEvent, context);
  cl_event event = appendAfter(*this, queue, makeKernel(append, upload(Ints{0})), 1, {gate});
  Ints reached;
  for (cl_int status : {CL_COMPLETE, CL_SUBMITTED, CL_RUNNING})
    onStatus(event, status, [&](cl_int now) { reached.push_back(now); });
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_CL(clFinish(queue));
  onStatus(event, CL_RUNNING, [&](cl_int now) { reached.push_back(now); });
  EXPECT_EQ(reached, (Ints{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}));
}

TEST_P(Events, LetACallbackUseItsOwnQueue) {
  cl_mem out = upload(Ints{0});
  cl_event gate = make(clCreateUserEvent, context);
  cl_event event = appendAfter(*this, queue, makeKernel(append, out), 5, {gate});
  Ints seen;
  onStatus(event, CL_COMPLETE, [&](cl_int) {
    EXPECT_EQ(clFinish(queue), CL_SUCCESS);
    seen = read(out);
  });
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_CL(clWaitForEvents(1, &event));
  EXPECT_EQ(seen, Ints{5});
}

/// Each step's callback enqueues the next.
struct Pipeline : std::enable_shared_from_this<Pipeline> {
  void step() {
    if (steps >= 5000 && mayEnd) return ended.set_value();
    ++steps;
    cl_event event = nullptr;
    CHECK_CL(clEnqueueTask(queue, kernel, 0, nullptr, &event));
    onStatus(event, CL_COMPLETE, [self = shared_from_this()](cl_int) { self->step(); });
    CHECK_CL(clReleaseEvent(event));
  }

  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
  int steps = 0;
  std::atomic<bool> mayEnd = false;
  std::promise<void> ended;
};

TEST_P(Events, LetCallbacksDriveAPipelineWhileTheApplicationGoesOn) {
  cl_mem out = upload(Ints{0});
  const auto pipeline = std::make_shared<Pipeline>();
  pipeline->queue = queue;
  pipeline->kernel = makeKernel("kernel void k(global int* o) { ++*o; }", out);
  pipeline->step();
  pipeline->mayEnd = true;
  pipeline->ended.get_future().wait();
  EXPECT_EQ(read(out), Ints{pipeline->steps});
}

TEST_P(Events, LetCallbacksCompleteALongChainOfUserEvents) {
  cl_event first = make(clCreateUserEvent, context), last = first;
  for (int i = 0; i < 50'000; ++i) {
    cl_event next = make(clCreateUserEvent, context);
    onStatus(std::exchange(last, next), CL_COMPLETE,
             [=](cl_int status) { clSetUserEventStatus(next, status); });
  }
  CHECK_CL(clSetUserEventStatus(first, -7));
  EXPECT_EQ(clWaitForEvents(1, &last), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(statusOf(last), -7);
}

TEST_P(Events, CancelWhatWaitsForAFailureAndNothingElse) {
  cl_mem out = upload(Ints{0});
  cl_kernel kernel = makeKernel(append, out);
  cl_event gate = make(clCreateUserEvent, context);
  cl_event first = appendAfter(*this, queue, kernel, 1, {gate});
  cl_event second = appendAfter(*this, queue, kernel, 2, {first});
  appendAfter(*this, queue, kernel, 3);
  cl_int told = CL_SUCCESS;
  onStatus(second, CL_COMPLETE, [&](cl_int status) { told = status; });

  CHECK_CL(clSetUserEventStatus(gate, -77));
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_EQ(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(statusOf(gate), -77);
  EXPECT_LT(told, 0);
  EXPECT_EQ(read(out), Ints{3});

  cl_int untouched = 9;
  EXPECT_EQ(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 4, &untouched, 1, &gate, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(untouched, 9);
}

TEST_P(Events, WakeAThreadThatWaitsBehindAUserEvent) {
  cl_mem out = upload(Ints{0});
  cl_event gate = make(clCreateUserEvent, context);
  appendAfter(*this, queue, makeKernel(append, out), 4, {gate});
  auto result = std::async(std::launch::async, [&] { return read(out); });
  EXPECT_EQ(result.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(result.get(), Ints{4});
}

TEST_P(Events, GiveTimesInOrderOnTheHostsClock) {
  cl_kernel kernel = makeKernel(append, upload(Ints{0}));
  cl_command_queue profiled = makeQueue(CL_QUEUE_PROFILING_ENABLE);
  cl_event gate = make(clCreateUserEvent, context);
  std::vector<cl_ulong> times(1);
  CHECK_CL(clGetHostTimer(device, times.data()));
  cl_event event = appendAfter(*this, profiled, kernel, 1, {gate});
  cl_ulong time = 0;
  EXPECT_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &time, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK_CL(clFinish(profiled));
  for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name)
    times.push_back(info<cl_ulong>(clGetEventProfilingInfo, event, name));
  EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
}

TEST_P(Events, AreCheckedInWaitLists) {
  Session other(device);
  cl_event foreign = other.make(clCreateUserEvent, other.context), none = nullptr;
  auto errorFor = [&](cl_uint count, const cl_event* list) {
    return clEnqueueMarkerWithWaitList(queue, count, list, nullptr);
  };
  EXPECT_EQ(errorFor(1, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(errorFor(0, &foreign), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(errorFor(1, &none), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(errorFor(1, &foreign), CL_INVALID_CONTEXT);
}

TEST_P(Events, FinishTheirWorkAfterTheQueueIsReleased) {
  cl_mem out = upload(Ints{0});
  cl_event gate = make(clCreateUserEvent, context);
  cl_command_queue brief = clCreateCommandQueue(context, device, 0, nullptr);
  cl_event event = appendAfter(*this, brief, makeKernel(append, out), 6, {gate});
  CHECK_CL(clReleaseCommandQueue(brief));
  CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  while (statusOf(event) != CL_COMPLETE) std::this_thread::yield();
  EXPECT_EQ(read(out), Ints{6});
}

} // namespace
} // namespace cruller::test

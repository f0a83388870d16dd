// The driver as a guest in its process: under load, short of resources, at exit and across a fork.
#include "Fixture.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <fstream>
#include <future>
#include <random>

namespace cruller::test {
namespace {

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SKIP_IF_SANITIZED() GTEST_SKIP() << "a sanitizer keeps memory and threads of its own"
#else
#define SKIP_IF_SANITIZED()
#endif

constexpr const char* increment = "kernel void k(global int* o) { o[get_global_id(0)]++; }";

size_t entriesIn(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

size_t mappings() { return std::ranges::count(readText("/proc/self/maps"), '\n'); }

/// The first two numbers of /proc/self/statm.
struct Pages {
  Pages() {
    malloc_trim(0);
    std::ifstream("/proc/self/statm") >> mapped >> resident;
  }
  size_t mapped = 0;
  size_t resident = 0;
};

void limit(int resource, rlim_t value) {
  const rlimit limits{value, value};
  ASSERT_EQ(setrlimit(resource, &limits), 0);
}

DEVICE_SUITE(Load);

TEST_P(Load, SixteenThreadsShareAContextAndAQueue) {
  const char* source = increment;
  cl_command_queue unordered = makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  auto work = [&](unsigned seed) {
    std::minstd_rand random(seed);
    for (int round = 0; round < 8; ++round) {
      const size_t size = size_t{4} << random() % 15;
      Ints data(size);
      cl_command_queue own = clCreateCommandQueue(context, device, 0, nullptr);
      cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
      CHECK_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
      cl_kernel kernel = clCreateKernel(program, "k", nullptr);
      cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * size, data.data(), nullptr);
      setArguments(kernel, buffer);

      const cl_command_queue queues[] = {queue, unordered, own};
      cl_event gate = clCreateUserEvent(context, nullptr), last = gate;
      CHECK_CL(clRetainEvent(gate));
      for (int i = 0; i < 20; ++i) {
        cl_event earlier = last;
        CHECK_CL(clEnqueueNDRangeKernel(queues[random() % 3], kernel, 1, nullptr, &size, nullptr, 1,
                                        &earlier, &last));
        CHECK_CL(clSetEventCallback(last, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
        CHECK_CL(clReleaseEvent(earlier));
      }
      cl_event done = nullptr;
      CHECK_CL(
          clEnqueueReadBuffer(own, buffer, CL_FALSE, 0, 4 * size, data.data(), 1, &last, &done));

      std::function<cl_int()> steps[] = {
          [=] { return clReleaseCommandQueue(own); },
          [=] { return clReleaseProgram(program); },
          [=] { return clReleaseKernel(kernel); },
          [=] { return clReleaseMemObject(buffer); },
          [=] { return clReleaseEvent(last); },
          [=] { return clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate); }};
      std::ranges::shuffle(steps, random);
      for (const auto& step : steps) CHECK_CL(step());
      CHECK_CL(clWaitForEvents(1, &done));
      CHECK_CL(clReleaseEvent(done));
      EXPECT_EQ(std::ranges::count(data, 20), std::ssize(data));
    }
  };
  std::vector<std::future<void>> threads;
  for (unsigned seed = 1; seed <= 16; ++seed)
    threads.push_back(std::async(std::launch::async, work, seed));
  for (auto& thread : threads) thread.get();
}

TEST(Pool, MoreThreadsThanProcessorsShareUnevenGroups) {
  EXPECT_IN_NEW_PROCESS("", {
    setenv("CRULLER_THREADS", "13", 1);
    auto work = [device = findDevice("cpu")] {
      Session session(device);
      cl_mem out = session.upload(Ints(3000));
      cl_kernel kernel = session.makeKernel(R"(
          kernel void k(volatile global int* o) {
            for (int i = 0; i < get_group_id(0); ++i) o[get_global_id(0)]++;
          })",
                                            out);
      for (int round = 0; round < 50; ++round) session.launch(kernel, {3000}, {10});
      const Ints counts = session.read(out);
      for (int i = 0; i < 3000; ++i) ASSERT_EQ(counts[i], i / 10 * 50);
    };
    auto first = std::async(std::launch::async, work),
         second = std::async(std::launch::async, work);
    first.get();
    second.get();
  });
}

TEST_P(Load, AMillionLaunchesAndAThousandBuildsLeaveNothingBehind) {
  SKIP_IF_SANITIZED();
  cl_mem out = upload(Ints{0});
  auto work = [&](int builds) {
    for (int i = 0; i < builds; ++i) {
      Session session(device);
      // Some start the compiler, and the others come from the cache.
      const std::string source = increment + ("//" + std::to_string(builds + i / 50));
      cl_kernel kernel = session.makeKernel(source, session.makeBuffer(4 << 10));
      std::thread([&] {
        session.launch(kernel, {1 << 10});
        clFinish(session.queue);
      }).join();
    }
    cl_kernel kernel = makeKernel(increment, out);
    for (int i = 0; i < 1000 * builds; ++i) {
      cl_event event = nullptr;
      CHECK_CL(clEnqueueTask(queue, kernel, 0, nullptr, &event));
      if (i % 1000 == 999) CHECK_CL(clFinish(queue));
      CHECK_CL(clReleaseEvent(event));
    }
  };
  work(50);
  const size_t pages = Pages().resident, maps = mappings(),
               descriptors = entriesIn("/proc/self/fd");
  work(1000);
  EXPECT_EQ(read(out), Ints{1'050'000});
  // There is room for the second kernel, and for the driver's threads, which start as needed.
  const size_t threads = entriesIn("/proc/self/task");
  EXPECT_LE(threads, 8 + 2 * std::thread::hardware_concurrency());
  EXPECT_LE(Pages().resident, pages + 256 + 16 * threads);
  EXPECT_LE(mappings(), maps + 16 + 8 * threads);
  EXPECT_LE(entriesIn("/proc/self/fd"), descriptors + 1);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Guest, KeepsNoSpareMemoryOnceItsContextHasGone) {
  SKIP_IF_SANITIZED();
  constexpr size_t size = 16 << 20;
  Session session(findDevice("cpu"));
  session.upload(std::vector<char>(size));
  const size_t pages = Pages().resident;
  session.close();
  EXPECT_LT(Pages().resident, pages - size / 4096 / 2);
}

TEST(Guest, HoldsMoreProgramsThanItMayOpenFiles) {
  EXPECT_IN_NEW_PROCESS("", {
    limit(RLIMIT_NOFILE, 100);
    Session session(findDevice("cpu"));
    cl_mem out = session.upload(Ints{0});
    for (int i = 0; i < 150; ++i) {
      const char* source = i % 2 ? increment : "kernel void k(global int* o) { *o += 1000; }";
      session.launch(session.makeKernel(source, out), {1});
    }
    EXPECT_EQ(session.read(out), Ints{75'075});
  });
}

TEST(Guest, StartsNoThreadUntilThereIsWork) {
  SKIP_IF_SANITIZED();
  EXPECT_IN_NEW_PROCESS("", {
    Session session(findDevice("cpu"));
    cl_mem buffer = session.upload(iota(9));
    session.makeKernel(increment, buffer);
    EXPECT_EQ(session.read(buffer), iota(9));
    EXPECT_EQ(entriesIn("/proc/self/task"), 1U);
  });
}

TEST(Guest, LeavesTheProcesssSignalsToTheApplication) {
  SKIP_IF_SANITIZED();
  EXPECT_IN_NEW_PROCESS("", {
    Session session(findDevice("cpu"));
    session.launch(session.makeKernel(increment, session.makeBuffer(4 << 16)), {1 << 16});
    CHECK_CL(clFinish(session.queue));
    // A thread of the driver's that took this signal would end the process.
    sigset_t set{};
    sigaddset(&set, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    kill(getpid(), SIGTERM);
    EXPECT_EQ(sigwaitinfo(&set, nullptr), SIGTERM);
  });
}

TEST(Guest, GoesOnWithNeitherMemoryNorThreadsToBeHad) {
  SKIP_IF_SANITIZED();
  EXPECT_IN_NEW_PROCESS("", {
    Session session(findDevice("cpu"));
    cl_mem out = session.upload(Ints(1 << 16));
    cl_kernel kernel = session.makeKernel(increment, out);
    // The default stack of a new thread is then too large, and that of a kernel is not.
    pthread_attr_t huge;
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, 1 << 30);
    pthread_setattr_default_np(&huge);
    limit(RLIMIT_AS, Pages().mapped * 4096 + (64 << 20));

    EXPECT_EQ(errorOf(clCreateBuffer, session.context, 0, 128 << 20, nullptr),
              CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_event event = nullptr;
    const size_t size = 1 << 16;
    CHECK_CL(clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr,
                                    &event));
    EXPECT_EQ(info<cl_int>(clGetEventInfo, session.own(event), CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_COMPLETE);
    EXPECT_EQ(session.read(out), Ints(1 << 16, 1));
  });
}

/// Returns when a kernel that never ends is running.
void startEndlessWork(Session& session) {
  alignas(128) static std::atomic<cl_int> started;
  cl_mem flag = session.makeBuffer(4, CL_MEM_USE_HOST_PTR, &started);
  cl_kernel kernel =
      session.makeKernel("kernel void k(volatile global int* o) { for (*o = 1; *o;); }", flag);
  for (int i = 0; i < 3; ++i) session.launch(kernel, {64}, {1});
  CHECK_CL(clFlush(session.queue));
  while (started == 0) sched_yield();
}

TEST(Guest, ExitsWithWorkInFlight) {
  EXPECT_EXIT(
      {
        static Session& session = *new Session(findDevice("cpu"));
        startEndlessWork(session);
        std::exit(42);
      },
      testing::ExitedWithCode(42), testing::Eq(""));
}

TEST(Guest, RunsKernelsFromAnExitHandler) {
  EXPECT_IN_NEW_PROCESS(testing::Eq("counted 2"), {
    static Session* session;
    static cl_mem out;
    static cl_kernel kernel;
    std::atexit([] {
      session->launch(kernel, {1});
      std::fprintf(stderr, "counted %d", session->read(out)[0]);
    });
    session = new Session(findDevice("cpu"));
    out = session->upload(Ints{0});
    kernel = session->makeKernel(increment, out);
    session->launch(kernel, {1});
    session->read(out);
  });
}

TEST(Guest, OutlivesTheMainThreadAndEndsWithTheLast) {
  SKIP_IF_SANITIZED();
  auto work = [] {
    while (std::filesystem::exists("/proc/self/fd/2")) sched_yield();
    Session session(findDevice("cpu"));
    cl_mem out = session.upload(Ints(1 << 20));
    session.launch(session.makeKernel(increment, out), {1 << 20});
    CHECK_CL(clFlush(session.queue));
    std::fprintf(stderr, "counted %d", session.read(out).back());
  };
  EXPECT_IN_NEW_PROCESS(testing::Eq("counted 1"), {
    std::thread(work).detach();
    // As pthread_exit does, but that would unwind through GoogleTest.
    syscall(SYS_exit, 0);
  });
}

TEST(Guest, WorksInTheChildrenOfForksWhileOtherThreadsBuild) {
  SKIP_IF_SANITIZED();
  auto counts = [device = findDevice("cpu")] {
    Session session(device);
    cl_mem out = session.upload(Ints(1 << 10));
    session.launch(session.makeKernel(increment, out), {1 << 10});
    return session.read(out) == Ints(1 << 10, 1);
  };
  ASSERT_TRUE(counts());
  auto keepBuilding = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(counts());
  };
  const std::jthread first(keepBuilding), second(keepBuilding);
  for (int round = 0; round < 100; ++round) {
    const pid_t child = fork();
    if (child == 0) _exit(!counts());
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

TEST(Guest, WorksInTheChildOfAForkWithWorkInFlight) {
  SKIP_IF_SANITIZED();
  EXPECT_IN_NEW_PROCESS("", {
    static Session& busy = *new Session(findDevice("cpu"));
    Session session(findDevice("cpu"));
    cl_mem out = session.upload(Ints(1 << 16));
    cl_kernel kernel = session.makeKernel(increment, out);
    // The native kernel never returns, in the parent.
    cl_event stuck = nullptr;
    CHECK_CL(clEnqueueNativeKernel(
        busy.queue, [](void*) { pause(); }, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, &stuck));
    session.launch(kernel, {1 << 16});
    CHECK_CL(clFinish(session.queue));
    while (info<cl_int>(clGetEventInfo, stuck, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_RUNNING)
      sched_yield();

    if (fork() == 0) {
      EXPECT_EQ(clFinish(busy.queue), CL_OUT_OF_RESOURCES);
      std::promise<void> ran;
      cl_event event = nullptr;
      session.launch(session.makeKernel(increment, out), {1 << 16});
      CHECK_CL(clEnqueueMarker(session.queue, &event));
      auto notify = [](cl_event, cl_int, void* data) {
        static_cast<std::promise<void>*>(data)->set_value();
      };
      CHECK_CL(clSetEventCallback(session.own(event), CL_COMPLETE, notify, &ran));
      ran.get_future().get();
      EXPECT_EQ(session.read(out), Ints(1 << 16, 2));
      _exit(testing::Test::HasFailure());
    }
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
    session.launch(kernel, {1 << 16});
    EXPECT_EQ(session.read(out), Ints(1 << 16, 2));
  });
}

} // namespace
} // namespace cruller::test

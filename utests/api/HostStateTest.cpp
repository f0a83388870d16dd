// The driver in a process that has set itself up in unusual ways.
#include "Fixture.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cfenv>
#include <clocale>
#include <cmath>
#include <csignal>
#include <cwchar>
#include <fstream>
#include <future>
#include <latch>

namespace cruller::test {
namespace {

constexpr const char* five = "kernel void k(global int* o) { *o = 5; }";

void expectToRun(Session& session, const std::string& source) {
  cl_mem out = session.upload(Ints{0});
  session.launch(session.makeKernel(source, out), {1});
  EXPECT_EQ(session.read(out), Ints{5});
}

TEST(Guest, TakesNoneOfTheStandardStreamsThatADaemonHasClosed) {
  EXPECT_IN_NEW_PROCESS("", {
    const int errors = dup(STDERR_FILENO);
    for (int stream : {0, 1, 2}) close(stream);
    Session session(findDevice("cpu"));
    expectToRun(session, five);
    const bool areClosed = std::ranges::all_of(
        std::array{0, 1, 2}, [](int stream) { return fcntl(stream, F_GETFD) < 0; });
    dup2(errors, STDERR_FILENO);
    EXPECT_TRUE(areClosed);
  });
}

TEST(Guest, ClosesNoFileThatHasTakenTheNumberOfOneOfItsOwn) {
  EXPECT_IN_NEW_PROCESS("", {
    Session session(findDevice("cpu"));
    expectToRun(session, five);
    // As if the application had closed all descriptors, and then opened files.
    Ints taken;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
      if (read_symlink(entry).string().starts_with("/memfd:"))
        taken.push_back(dup2(STDERR_FILENO, std::stoi(entry.path().filename())));
    ASSERT_FALSE(taken.empty());
    session.close();
    for (int file : taken) EXPECT_GE(fcntl(file, F_GETFD), 0);
  });
}

TEST(Guest, StaysBelowTheLimitOnTheSizeOfFiles) {
  EXPECT_IN_NEW_PROCESS("", {
    const std::filesystem::path cache = scratchFolder() / "limited";
    setenv("CRULLER_CACHE_DIR", cache.c_str(), 1);
    Session session(findDevice("cpu"));
    expectToRun(session, five);
    constexpr rlimit limit{30'000, 30'000};
    std::filesystem::resize_file(cache / "private/added", limit.rlim_cur);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    expectToRun(session, std::string(five) + "// Another program.");
  });
}

TEST(Guest, PrintsBetweenTheWideCharactersOfTheHost) {
  EXPECT_IN_NEW_PROCESS("", {
    const std::filesystem::path path = scratchFolder() / "printed";
    ASSERT_TRUE(std::freopen(path.c_str(), "w", stdout));
    Session session(findDevice("cpu"));
    cl_kernel kernel = session.makeKernel(R"(kernel void k(void) { printf("kernel "); })");
    for (int round = 0; round < 2; ++round) {
      session.launch(kernel, {1});
      CHECK_CL(clFinish(session.queue));
      std::wprintf(L"host ");
    }
    std::fflush(stdout);
    EXPECT_EQ(readText(path), "kernel host kernel host ");
  });
}

TEST(Guest, ReadsAndPrintsNumbersAlikeInEveryLocale) {
  EXPECT_IN_NEW_PROCESS("", {
    std::filesystem::current_path(scratchFolder());
    std::ofstream("comma.map") << "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n";
    std::ofstream("comma.def")
        << "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n";
    // It complains of all the other categories.
    std::ignore = std::system("localedef --quiet -c -f ./comma.map -i comma.def ./comma");
    setenv("LOCPATH", scratchFolder().c_str(), 1);
    ASSERT_TRUE(std::setlocale(LC_NUMERIC, "comma"));

    Session session(findDevice("cpu"));
    cl_program program = session.build(
        R"(kernel void k(void) { printf("%.1v8lf %g", (double8)2.5, GAIN); })", "-DGAIN=0.25f");
    testing::internal::CaptureStdout();
    session.launch(session.make(clCreateKernel, program, "k"), {1});
    CHECK_CL(clFinish(session.queue));
    std::printf(" %.1f", 1.5);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "2.5,2.5,2.5,2.5,2.5,2.5,2.5,2.5 0.25 1,5");
  });
}

TEST(Guest, StartsOnManyThreadsAtOnceAndSetsNoSignalHandler) {
  auto handlers = [] {
    std::vector<sighandler_t> all;
    for (int signal = 1; signal < NSIG; ++signal) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  EXPECT_IN_NEW_PROCESS("", {
    const auto before = handlers();
    std::array<std::future<void>, 8> threads;
    std::latch start(threads.size());
    for (auto& thread : threads)
      thread = std::async(std::launch::async, [&] {
        start.arrive_and_wait();
        Session session(findDevice("cpu"));
        expectToRun(session, five);
      });
    for (auto& thread : threads) thread.get();
    EXPECT_EQ(handlers(), before);
  });
}

TEST(Guest, TrustsItsCacheOnlyWhileThatStaysPrivate) {
  namespace fs = std::filesystem;
  EXPECT_IN_NEW_PROCESS("", {
    const fs::path cache = scratchFolder() / "changing", log = scratchFolder() / "cache.log";
    setenv("CRULLER_CACHE_DIR", cache.c_str(), 1);
    setenv("CRULLER_LOG_FILE", log.c_str(), 1);
    setenv("CRULLER_LOG_LEVEL", "info", 1);
    umask(0);
    Session session(findDevice("cpu"));
    expectToRun(session, five);
    fs::remove_all(cache);
    expectToRun(session, five);
    EXPECT_EQ(fs::status(cache / "private").permissions(), fs::perms::owner_all);
    fs::permissions(cache / "private", fs::perms::all);
    expectToRun(session, five);
    EXPECT_THAT(readText(log), testing::Not(testing::HasSubstr("hit for")));
  });
}

TEST(Guest, RaisesNoFloatingPointExceptionThatTheHostTraps) {
  EXPECT_IN_NEW_PROCESS("", {
    Session session(findDevice("cpu"));
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    cl_mem image = session.make(clCreateImage, session.context, 0, &format, &shape, nullptr);
    cl_mem out = session.upload(std::vector{0.0F});
    cl_kernel kernel = session.makeKernel("kernel void k(global float* o) { *o = 1 / *o; }", out);
    const float color[] = {NAN, INFINITY, 1e38F, -1e38F};
    const size_t origin[3] = {}, region[] = {1, 1, 1};
    std::array<cl_uchar, 4> pixel{};

    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    session.launch(kernel, {1});
    CHECK_CL(clEnqueueFillImage(session.queue, image, color, origin, region, 0, nullptr, nullptr));
    CHECK_CL(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region, 0, 0, pixel.data(),
                                0, nullptr, nullptr));
    fedisableexcept(FE_ALL_EXCEPT);
    EXPECT_THAT(pixel, testing::ElementsAre(0, 255, 255, 0));
    EXPECT_EQ(session.read<float>(out), std::vector{INFINITY});
  });
}

} // namespace
} // namespace cruller::test

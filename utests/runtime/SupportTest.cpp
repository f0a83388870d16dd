#include "support/Error.h"
#include "support/Files.h"
#include "support/Machine.h"
#include "support/Settings.h"

#include <gmock/gmock.h>

namespace cruller::test {

cl_int provokeInternalError(int sheep);

namespace {

TEST(InternalError, BlamesTheDriverWithABacktraceThroughAStrippedLibrary) {
  testing::internal::CaptureStderr();
  const cl_int code = provokeInternalError(-1);
  const std::string report = testing::internal::GetCapturedStderr();
  EXPECT_EQ(code, CL_OUT_OF_RESOURCES);
  for (const char* pattern : {"^cruller: internal error: the flock is negative\n",
                              "a fault in the Cruller driver, not in the application",
                              R"(cruller::test::countSheep\(int\) at [^ ]*Faulty.cpp:[0-9]+)",
                              R"(TestBody\(\) at [^ ]*SupportTest.cpp:[0-9]+)"})
    EXPECT_THAT(report, testing::ContainsRegex(pattern));
}

TEST(FatalError, EndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(fatalError("no way on"), "cruller: fatal error: no way on");
}

TEST(Settings, PageIsCurrent) {
  EXPECT_EQ(readFile(SOURCE_FOLDER "/docs/settings.md"), settingsReference())
      << "run: cruller settings > docs/settings.md";
}

class ControlGroups : public testing::Test {
protected:
  ~ControlGroups() override { remove_all(mount); }
  void put(const char* file, const char* text) { ASSERT_FALSE(replaceFile(mount / file, text)); }

  const std::filesystem::path mount = testing::TempDir() + "cgroup-" + std::to_string(getpid());
};

TEST_F(ControlGroups, OfVersion2GiveTheTightestLimitOnThePath) {
  put("jobs/cpu.max", "250000 100000\n");
  put("jobs/memory.max", "max\n");
  put("jobs/7/cpu.max", "max 100000\n");
  put("jobs/7/memory.max", "1048576\n");
  const ResourceLimits limits = controlGroupLimits("0::/jobs/7\n", mount);
  EXPECT_EQ(limits.processors, 3U);
  EXPECT_EQ(limits.memory, 1048576U);
}

TEST_F(ControlGroups, OfVersion1AreFoundAtTheTopInAContainer) {
  put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(controlGroupLimits("5:memory:/docker/ab\n4:cpu,cpuacct:/docker/ab\n", mount).processors,
            1U);
  put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(controlGroupLimits("4:cpu,cpuacct:/docker/ab\n", mount).processors, UINT32_MAX);
}

} // namespace
} // namespace cruller::test

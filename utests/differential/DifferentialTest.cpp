// Random kernels must give the same bits in the fast form as in the plain form.
//
//   DIFFERENTIAL_SEED    the first seed (1)
//   DIFFERENTIAL_COUNT   how many programs to try (10)
//   DIFFERENTIAL_REPLAY  a saved program to run instead, which may have been edited
#include "Execution.h"
#include "Generator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace differential {
namespace {

uint64_t numberFrom(const char* variable, uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoull(text) : otherwise;
}

class RandomProgram : public testing::TestWithParam<uint64_t> {};

TEST_P(RandomProgram, FastFormMatchesPlainForm) {
  std::string source = generateProgram(GetParam()), difference = findDifference(source);
  if (difference.empty()) return;
  auto path = std::filesystem::absolute("seed-" + std::to_string(GetParam()) + ".cl");
  std::ofstream(path) << source;
  FAIL() << "Seed " << GetParam() << ": " << difference
         << "\nRun it again with DIFFERENTIAL_REPLAY=" << path;
}

const char* const replay = std::getenv("DIFFERENTIAL_REPLAY");
const uint64_t firstSeed = numberFrom("DIFFERENTIAL_SEED", 1);
const uint64_t count = replay ? 0 : numberFrom("DIFFERENTIAL_COUNT", 10);

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RandomProgram);
INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, testing::Range(firstSeed, firstSeed + count),
                         testing::PrintToStringParamName());

/// The programs in cases/ are cut down from ones that have failed.
std::vector<std::string> savedPrograms() {
  if (replay) return {replay};
  std::vector<std::string> paths;
  for (const auto& file : std::filesystem::directory_iterator(CASES_FOLDER))
    paths.push_back(file.path());
  std::ranges::sort(paths);
  return paths;
}

class SavedProgram : public testing::TestWithParam<std::string> {};

TEST_P(SavedProgram, FastFormMatchesPlainForm) {
  std::ifstream file(GetParam());
  ASSERT_TRUE(file) << "cannot read the file";
  EXPECT_EQ(findDifference((std::ostringstream() << file.rdbuf()).str()), "");
}

INSTANTIATE_TEST_SUITE_P(Saved, SavedProgram, testing::ValuesIn(savedPrograms()));

} // namespace
} // namespace differential

#include "Execution.h"

#include "Dice.h"
#include "Launch.h"

#include "Device.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <system_error>

namespace differential {
namespace {

using bench::check;
using fmt::format;
using Words = std::vector<uint32_t>;

constexpr unsigned secondsAllowed = 120;

struct Output {
  const char* name;
  size_t words;
};

constexpr Output outputs[] = {{"out", outputLength},
                              {"twin", outputLength},
                              {"aux", outputLength * maxOutputElementSize / 4},
                              {"counters", counterCount},
                              {"board", maxGroups * sharedLength}};

constexpr size_t wordsPerLaunch = [] {
  size_t total = 0;
  for (const Output& output : outputs) total += output.words;
  return total;
}();

struct Data {
  Words integers;
  /// Moderate values, whether they are read as floats or as doubles. Outputs start with these too.
  Words reals;
};

const Data& data() {
  static const Data made = [] {
    Dice dice(0);
    Data result;
    for (int i = 0; i < 2 * inputReach * maxInputElementSize / 4; ++i) {
      result.integers.push_back(uint32_t(dice.bits()));
      result.reals.push_back(std::bit_cast<uint32_t>(float(dice.between(-5000, 5000)) / 777));
    }
    return result;
  }();
  return made;
}

bench::Memory upload(const bench::Device& device, const Words& words, size_t count) {
  return bench::Memory(bench::create(clCreateBuffer, device.context(), CL_MEM_COPY_HOST_PTR,
                                     count * 4, const_cast<uint32_t*>(words.data())));
}

/// The results of one form, in memory that the child process shares with its parent.
class Results {
public:
  Results(const std::string& source, const std::vector<Launch>& launches, bool plain)
      : _size((1 + launches.size() * wordsPerLaunch) * 4) {
    void* memory = mmap(nullptr, _size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    _words = static_cast<uint32_t*>(memory);
    pid_t child = memory == MAP_FAILED ? -1 : fork();
    if (child < 0) throw std::system_error(errno, std::generic_category());
    if (child == 0) _exit(runChild(source, launches, plain));
    waitpid(child, &_status, 0);
  }
  Results(const Results&) = delete;
  ~Results() { munmap(_words, _size); }

  size_t launchesDone() const { return _words[0]; }
  uint32_t* of(size_t launch) const { return _words + 1 + launch * wordsPerLaunch; }

  std::string failure() const {
    if (WIFSIGNALED(_status)) return strsignal(WTERMSIG(_status));
    return _status == 0 ? "" : "see the error above";
  }

private:
  int runChild(const std::string& source, const std::vector<Launch>& launches, bool plain) try {
    alarm(secondsAllowed);
    setenv("CRULLER_DEBUG", plain ? "on" : "off", 1);
    setenv("CRULLER_CACHE", "off", 1);
    bench::Device device("Cruller", CL_DEVICE_TYPE_CPU);
    // That spares the time to vectorise the debug binary's fast form, which does not run.
    bench::Program program =
        device.build(source, buildOptionsIn(source) + (plain ? " -cl-opt-disable" : ""));
    if (device.buildOptions(program).ends_with("-debug") != plain)
      throw std::runtime_error("CRULLER_DEBUG did not choose the form");
    bench::Memory integers = upload(device, data().integers, data().integers.size());
    bench::Memory reals = upload(device, data().reals, data().reals.size());
    for (const Launch& launch : launches) {
      run(device, program, launch, {integers.get(), integers.get(), integers.get(), reals.get()});
      ++_words[0];
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }

  void run(const bench::Device& device, const bench::Program& program, const Launch& launch,
           std::vector<cl_mem> arguments) const {
    std::vector<bench::Memory> buffers;
    for (const Output& output : outputs) {
      buffers.push_back(upload(device, data().reals, output.words));
      bool isTwin = launch.aliased && buffers.size() == 2;
      arguments.push_back(isTwin ? arguments.back() : buffers.back().get());
    }
    bench::Kernel kernel = bench::makeKernel(program, launch.kernel);
    cl_uint index = 0;
    for (cl_mem memory : arguments)
      check(clSetKernelArg(kernel.get(), index++, sizeof(cl_mem), &memory));
    check(clSetKernelArg(kernel.get(), index++, sharedLength * sizeof(cl_uint), nullptr));
    for (int value : {launch.n, launch.w})
      check(clSetKernelArg(kernel.get(), index++, sizeof value, &value));
    check(clEnqueueNDRangeKernel(
        device.queue(), kernel.get(), launch.dimensions, launch.offset.data(), launch.global.data(),
        launch.local[0] ? launch.local.data() : nullptr, 0, nullptr, nullptr));
    uint32_t* result = of(launchesDone());
    for (size_t i = 0; i < buffers.size(); result += outputs[i++].words)
      check(clEnqueueReadBuffer(device.queue(), buffers[i].get(), CL_TRUE, 0, outputs[i].words * 4,
                                result, 0, nullptr, nullptr));
  }

  size_t _size;
  uint32_t* _words;
  int _status = 0;
};

std::string firstMismatch(const uint32_t* plain, const uint32_t* fast) {
  for (const Output& output : outputs) {
    auto [expected, actual] = std::mismatch(plain, plain + output.words, fast);
    if (expected != plain + output.words)
      return format("word {} of {} is {:#x} in the fast form and {:#x} in the plain one",
                    expected - plain, output.name, *actual, *expected);
    plain += output.words;
    fast += output.words;
  }
  return "";
}

} // namespace

std::string findDifference(const std::string& source) {
  std::vector<Launch> launches = launchesIn(source);
  if (launches.empty()) return "the program describes no launch";
  data(); // Made once here, and not again in each child.
  const Results fast(source, launches, false), plain(source, launches, true);
  for (size_t i = 0; i < launches.size(); ++i) {
    std::string problem = i == fast.launchesDone()    ? "the fast form failed: " + fast.failure()
                          : i == plain.launchesDone() ? "the plain form failed: " + plain.failure()
                                                      : firstMismatch(plain.of(i), fast.of(i));
    if (!problem.empty()) return problem + "\n" + describe(launches[i]);
  }
  return "";
}

} // namespace differential

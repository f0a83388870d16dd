// What the driver costs apart from a kernel's own work: launches, events, transfers and memory.
#include "Benchmark.h"

#include <algorithm>
#include <fstream>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using Figures = std::vector<Figure>;
using Words = std::vector<cl_uint>;

void require(bool condition, const char* failure) {
  if (!condition) throw std::runtime_error(failure);
}

/// A buffer of 32-bit words, with blocking transfers of the whole.
struct WordBuffer {
  WordBuffer(const Device& device, const Words& contents)
      : queue(device.queue()), size(contents.size() * sizeof(cl_uint)),
        memory(device.makeBuffer(size)) {
    write(contents);
  }

  void write(const Words& words) const {
    check(clEnqueueWriteBuffer(queue, memory.get(), CL_TRUE, 0, size, words.data(), 0, nullptr,
                               nullptr));
  }
  void read(Words& words) const {
    check(clEnqueueReadBuffer(queue, memory.get(), CL_TRUE, 0, size, words.data(), 0, nullptr,
                              nullptr));
  }
  Words contents() const {
    Words words(size / sizeof(cl_uint));
    read(words);
    return words;
  }

  cl_command_queue queue;
  size_t size;
  Memory memory;
};

/// A kernel of one work-item that counts its launches, so that a lost one shows.
class Counter {
public:
  explicit Counter(const Device& device)
      : _program(device.build("kernel void count(global uint* n) { ++*n; }")),
        _kernel(makeKernel(_program, "count")), _count(device, {0}) {
    cl_mem memory = _count.memory.get();
    check(clSetKernelArg(_kernel.get(), 0, sizeof(cl_mem), &memory));
    launch(device.queue());
    verify();
  }

  void launch(cl_command_queue queue, cl_event after = nullptr, cl_event* done = nullptr) {
    size_t one = 1;
    check(clEnqueueNDRangeKernel(queue, _kernel.get(), 1, nullptr, &one, &one, after ? 1 : 0,
                                 after ? &after : nullptr, done));
    ++_launches;
  }

  void verify() const { require(_count.contents()[0] == _launches, "launches were lost"); }

private:
  Program _program;
  Kernel _kernel;
  WordBuffer _count;
  cl_uint _launches = 0;
};

/// The time of one step, in microseconds, where `work` takes `steps` of them.
Figures timePerStep(const Options& options, int steps, const std::function<void()>& work) {
  return {{bestTime(options.seconds, work) / steps * 1e6, "us"}};
}

/// Waits after every `batch` launches.
Figures launches(const Device& device, const Options& options, int count, int batch) {
  Counter counter(device);
  Figures figures = timePerStep(options, count, [&] {
    for (int i = 1; i <= count; ++i) {
      counter.launch(device.queue());
      if (i % batch == 0) check(clFinish(device.queue()));
    }
  });
  counter.verify();
  return figures;
}

Figures eventChain(const Device& device, const Options& options) {
  constexpr int length = 1000;
  Counter counter(device);
  Queue queues[] = {device.makeQueue(), device.makeQueue()};
  Figures figures = timePerStep(options, length, [&] {
    Event last;
    for (int i = 0; i < length; ++i) {
      cl_command_queue queue = queues[i % 2].get();
      cl_event next = nullptr;
      counter.launch(queue, last.get(), &next);
      last.reset(next);
      // Another queue may wait for an event only once its own queue has been flushed.
      check(clFlush(queue));
    }
    for (const Queue& queue : queues) check(clFinish(queue.get()));
  });
  counter.verify();
  return figures;
}

enum class Transfer { Read, Write, Copy, Fill, Map };

Figures transfer(const Device& device, const Options& options, Transfer kind, size_t size) {
  constexpr cl_uint pattern = 0x01020304;
  Words expected(size / sizeof(cl_uint)), host(expected.size());
  std::iota(expected.begin(), expected.end(), 0);
  WordBuffer source(device, expected), target(device, host);
  cl_command_queue queue = device.queue();
  cl_mem from = source.memory.get(), to = target.memory.get();
  if (kind == Transfer::Fill) std::ranges::fill(expected, pattern);

  auto step = [&] {
    switch (kind) {
    case Transfer::Read: return source.read(host);
    case Transfer::Write: return target.write(expected);
    case Transfer::Copy:
      check(clEnqueueCopyBuffer(queue, from, to, 0, 0, size, 0, nullptr, nullptr));
      break;
    case Transfer::Fill:
      check(clEnqueueFillBuffer(queue, to, &pattern, sizeof pattern, 0, size, 0, nullptr, nullptr));
      break;
    case Transfer::Map:
      void* mapped = create(clEnqueueMapBuffer, queue, from, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                            size, 0, nullptr, nullptr);
      require(static_cast<cl_uint*>(mapped)[expected.size() - 1] == expected.back(),
              "the mapped data is wrong");
      check(clEnqueueUnmapMemObject(queue, from, mapped, 0, nullptr, nullptr));
      break;
    }
    check(clFinish(queue));
  };
  // Small transfers are timed in batches, so that the clock's own cost does not count.
  const int steps = size < (1 << 20) ? 100 : 1;
  Figures figures = timePerStep(options, steps, [&] {
    for (int i = 0; i < steps; ++i) step();
  });
  if (kind != Transfer::Read) (kind == Transfer::Map ? source : target).read(host);
  require(host == expected, "the transferred data is wrong");
  return figures;
}

/// The least that a program can do. Meant to run alone, in a process that is timed from outside.
Figures peakMemory(const Device& device, const Options&) {
  Counter counter(device);
  // getrusage would also count what the parent held when it started this process.
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  require(bool(status >> kibibytes), "cannot read /proc/self/status");
  return {{kibibytes / 1024, "MiB"}};
}

bool addOverheads() {
  using namespace std::placeholders;
  auto& all = benchmarks();
  all.push_back({"launch_and_finish", "launches", std::bind(launches, _1, _2, 200, 1)});
  all.push_back({"queued_launches", "launches", std::bind(launches, _1, _2, 10000, 10000)});
  all.push_back({"event_chain", "launches", eventChain});

  const std::pair<std::string, Transfer> kinds[] = {{"read", Transfer::Read},
                                                    {"write", Transfer::Write},
                                                    {"copy", Transfer::Copy},
                                                    {"fill", Transfer::Fill},
                                                    {"map", Transfer::Map}};
  const std::pair<std::string, size_t> sizes[] = {{"_4KiB", 4 << 10}, {"_64MiB", 64 << 20}};
  for (const auto& [suffix, size] : sizes)
    for (const auto& [name, kind] : kinds)
      all.push_back({name + suffix, "transfers", std::bind(transfer, _1, _2, kind, size)});

  all.push_back({"peak_memory", "process", peakMemory});
  return true;
}

[[maybe_unused]] const bool added = addOverheads();

} // namespace
} // namespace bench

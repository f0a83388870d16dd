// The list of all that can be measured, and the clock.
#pragma once

#include "Device.h"

#include <functional>
#include <vector>

namespace bench {

struct Options {
  std::string kernelFolder;
  /// Where to save each kernel's program binary, if anywhere.
  std::string binaryFolder;
  /// Multiplies the number of work-items. A power of four.
  int scale = 1;
  /// Compare every element of a result with the reference, not a sample.
  bool thorough = false;
  /// How long to repeat each measurement.
  double seconds = 0.03;
};

struct Figure {
  double value;
  const char* unit;
};

/// Thrown where the device lacks an optional feature.
struct Skipped {
  const char* reason;
};

struct Benchmark {
  std::string name;
  std::string group;
  /// Throws on a wrong result.
  std::function<std::vector<Figure>(const Device&, const Options&)> measure;
};

std::vector<Benchmark>& benchmarks();

double secondsTaken(const std::function<void()>& work);

/// The shortest time of `work`, in seconds. It runs once if `budget` is 0, and else for that long
/// and at least three times. `prepare` runs before it each time, off the clock.
double bestTime(
    double budget, const std::function<void()>& work, const std::function<void()>& prepare = [] {});

} // namespace bench

#include "Benchmark.h"

#include <algorithm>
#include <chrono>
#include <limits>

namespace bench {

std::vector<Benchmark>& benchmarks() {
  static std::vector<Benchmark> all;
  return all;
}

double secondsTaken(const std::function<void()>& work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double bestTime(double budget, const std::function<void()>& work,
                const std::function<void()>& prepare) {
  const int leastRuns = budget > 0 ? 3 : 1;
  double best = std::numeric_limits<double>::infinity();
  for (int runs = 0; runs < leastRuns || budget > 0; ++runs) {
    budget -= secondsTaken(prepare);
    double time = secondsTaken(work);
    best = std::min(best, time);
    budget -= time;
  }
  return best;
}

} // namespace bench

// Kernels that call sub-group functions or work-group collectives. Their results do not depend on
// the size of a sub-group, which each driver chooses.
#include "Workload.h"

#include <numeric>

using namespace bench;

namespace {

void sumsOfGroups(Run& run) {
  int n = run.scaled(1'000'000), group = 256;
  auto in = run.random<float>(n), partial = run.zeros<float>((n + group - 1) / group);
  run.launch({n}, {group}, in, partial, n);
  run.expect(partial, [&](int g) {
    return sum(g * group, std::min(n, (g + 1) * group), [&](int i) { return in[i]; });
  });
}

} // namespace

SUB_GROUP_WORKLOAD(sub_group_gemv) {
  int rows = run.scaled(1024), cols = 1000;
  auto a = run.random<float>(rows * cols), x = run.random<float>(cols), y = run.zeros<float>(rows);
  run.launch({rows * 8}, {64}, a, x, y, rows, cols);
  run.expect(y, [&](int r) { return sum(0, cols, [&](int c) { return a[r * cols + c] * x[c]; }); });
}

SUB_GROUP_WORKLOAD(sub_group_butterfly) { sumsOfGroups(run); }

SUB_GROUP_WORKLOAD(sub_group_scan) {
  int rows = run.scaled(1024), cols = 1000;
  auto in = run.random<int>(rows * cols, -100, 100), out = run.zeros<int>(rows * cols);
  run.launch({rows * 8}, {64}, in, out, rows, cols);
  run.expect(out, [&](int i) { return std::reduce(&in[i / cols * cols], &in[i] + 1); });
}

SUB_GROUP_WORKLOAD(sub_group_matmul) {
  int n = run.side(256);
  auto a = run.random<float>(n * n), b = run.random<float>(n * n), c = run.zeros<float>(n * n);
  run.launch({n, n / 4}, {64, 1}, a, b, c, n);
  run.expect(c, [&](int i) {
    return sum(0, n, [&](int k) { return a[i / n * n + k] * b[k * n + i % n]; });
  });
}

SUB_GROUP_WORKLOAD(sub_group_compact) {
  int n = run.scaled(500'000);
  auto in = run.random<int>(n, -1000, 1000), out = run.zeros<int>(n), count = run.zeros<int>(1);
  run.restoreBetweenRuns(count);
  run.launch({n}, {64}, in, out, count, n);
  std::vector<int> expected = in, actual = run.read(out);
  for (int& value : expected) value = std::max(value, 0);
  std::ranges::sort(expected);
  std::ranges::sort(actual);
  run.expectValues(actual, [&](int i) { return expected[i]; });
}

SUB_GROUP_WORKLOAD(work_group_reduce) { sumsOfGroups(run); }

SUB_GROUP_WORKLOAD(work_group_scan) {
  int n = run.scaled(1'000'000), group = 256;
  auto in = run.random<int>(n, -100, 100), out = run.zeros<int>(n);
  run.launch({n}, {group}, in, out, n);
  run.expect(out, [&](int i) { return std::reduce(&in[i / group * group], &in[i]); });
}

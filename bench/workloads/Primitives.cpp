// Reductions, scans, sorts, searches and graphs.
#include "Workload.h"

#include <numeric>

using namespace bench;

WORKLOAD(reduce_sum) {
  int n = run.scaled(1'000'000), group = 256;
  auto in = run.random<float>(n), partial = run.zeros<float>((n + group - 1) / group);
  run.launch({n}, {group}, in, partial, Local<float>{group}, n);
  run.expect(partial, [&](int g) {
    return sum(g * group, std::min(n, (g + 1) * group), [&](int i) { return in[i]; });
  });
}

WORKLOAD(dot_product) {
  int n = run.scaled(400'000), group = 128, groups = run.scaled(256);
  auto a = run.random<float>(4 * n), b = run.random<float>(4 * n);
  auto partial = run.zeros<float>(groups);
  run.launch({groups * group}, {group}, a, b, partial, n);
  std::vector<double> expected(groups);
  for (int i = 0; i < 4 * n; ++i) expected[i / (4 * group) % groups] += a[i] * b[i];
  run.expect(partial, [&](int g) { return expected[g]; });
}

WORKLOAD(softmax) {
  int rows = run.scaled(600), cols = 1000;
  auto in = run.random<float>(rows * cols, -20, 20), out = run.zeros<float>(rows * cols);
  run.launch({rows * 64}, {64}, in, out, cols);
  std::vector<double> totals(rows);
  for (int i = 0; i < rows * cols; ++i) totals[i / cols] += std::exp(in[i]);
  run.expect(out, [&](int i) { return std::exp(in[i]) / totals[i / cols]; }, {1e-6});
}

WORKLOAD(scan_blelloch) {
  int n = run.scaled(1 << 19), block = 256;
  auto in = run.random<uint32_t>(n, 0, 1000), out = run.zeros<uint32_t>(n);
  run.launch({n / 2}, {block / 2}, in, out, Local<uint32_t>{block});
  run.expect(out, [&](int i) { return std::reduce(&in[i - i % block], &in[i]); });
}

WORKLOAD(scan_hillis_steele) {
  int n = run.scaled(500'000), block = 256;
  auto in = run.random<int>(n, -1000, 1000), out = run.zeros<int>(n);
  run.launch({n}, {block}, in, out, n);
  run.expect(out, [&](int i) { return std::reduce(&in[i - i % block], &in[i], in[i]); });
}

WORKLOAD(histogram) {
  int n = run.scaled(1'500'000);
  auto data = run.random<uint8_t>(n, 0, 256);
  auto result = run.zeros<uint32_t>(256);
  run.launch({run.scaled(64) * 128}, {128}, data, result, n);
  std::vector<uint32_t> counts(256);
  for (uint8_t value : data) ++counts[value];
  run.expect(result, [&](int bin) { return counts[bin]; });
}

WORKLOAD(bitonic_global) {
  int n = run.scaled(1 << 14);
  auto keys = run.random<uint32_t>(n, 0, 4e9);
  run.restoreBetweenRuns(keys);
  for (int stage = 2; stage <= n; stage *= 2)
    for (int stride = stage / 2; stride > 0; stride /= 2)
      run.launch({n}, {256}, keys, stage, stride);
  std::vector<uint32_t> sorted = keys;
  std::sort(sorted.begin(), sorted.end());
  run.expect(keys, [&](int i) { return sorted[i]; });
}

WORKLOAD(bitonic_local) {
  int n = run.scaled(1 << 16), block = 512;
  auto in = run.random<float>(n), out = run.zeros<float>(n);
  run.launch({n / 2}, {block / 2}, in, out);
  std::vector<float> sorted = in;
  for (auto first = sorted.begin(); first != sorted.end(); first += block)
    std::sort(first, first + block);
  run.expect(out, [&](int i) { return sorted[i]; }, {});
}

WORKLOAD(binary_search) {
  int size = 100'000, n = run.scaled(60'000);
  auto table = run.values<int>(size, 0, 20);
  std::partial_sum(table.begin(), table.end(), table.begin());
  auto keys = run.random<int>(n, -100, table.back() + 100), positions = run.zeros<int>(n);
  run.launch({n}, {}, run.array(table), size, keys, positions);
  run.expect(positions, [&](int i) {
    return std::lower_bound(table.begin(), table.end(), keys[i]) - table.begin();
  });
}

WORKLOAD(compact) {
  int n = run.scaled(700'001), range = 1000, threshold = 700;
  auto in = run.random<int>(n, 0, range), out = run.zeros<int>(n), total = run.zeros<int>(1);
  run.restoreBetweenRuns(total);
  run.launch({n}, {256}, in, out, total, threshold, n);
  // The order is free, so compare how often each value occurs. Unused slots hold 0.
  std::vector<int> expected(range), found(range);
  for (int value : in) ++expected[value > threshold ? value : 0];
  for (int value : run.read(out)) ++found.at(value);
  run.expectValues(found, [&](int value) { return expected[value]; });
  run.expect(total, [&](int) { return n - expected[0]; });
}

WORKLOAD(bfs_level) {
  int count = run.scaled(150'000), edgeCount = 0, level = 3;
  std::vector<int> nodes;
  for (int i = 0; i < count; ++i) {
    nodes.push_back(edgeCount);
    nodes.push_back(run.draw<int>(1, 12));
    edgeCount += nodes.back();
  }
  auto edges = run.random<int>(edgeCount, 0, count), depth = run.random<int>(count, -6, level + 1);
  auto next = run.zeros<int>(count);
  run.launch({count}, {256}, run.array(nodes), edges, depth, next, level, count);
  run.expect(next, [&](int i) {
    const int* first = &edges[nodes[2 * i]];
    bool reached =
        std::any_of(first, first + nodes[2 * i + 1], [&](int to) { return depth[to] == level; });
    return depth[i] < 0 && reached ? level + 1 : depth[i];
  });
}

WORKLOAD(floyd_warshall) {
  int nodes = run.side(400), steps = 16;
  auto distance = run.random<uint32_t>(nodes * nodes, 1, 1000);
  run.restoreBetweenRuns(distance);
  std::vector<uint32_t> d = distance;
  for (int k = 0; k < steps; ++k) {
    run.launch({nodes, nodes}, {16, 16}, distance, nodes, k);
    for (int y = 0; y < nodes; ++y)
      for (int x = 0; x < nodes; ++x)
        d[y * nodes + x] = std::min(d[y * nodes + x], d[y * nodes + k] + d[k * nodes + x]);
  }
  run.expect(distance, [&](int i) { return d[i]; });
}

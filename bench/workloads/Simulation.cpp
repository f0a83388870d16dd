// Physics, finance and learning: much arithmetic, transcendental functions and divergent loops.
#include "Workload.h"

#include <numbers>

using namespace bench;
using std::numbers::pi;

static double squaredDistance(const float* a, const float* b) {
  return sum(0, 3, [&](int d) { return double(a[d] - b[d]) * (a[d] - b[d]); });
}

WORKLOAD(nbody) {
  int count = run.side(1536), group = 128;
  auto bodies = run.random<float>(4 * count, 0, 10), acceleration = run.zeros<float>(4 * count);
  run.launch({count}, {group}, bodies, acceleration, Local<cl_float4>{group}, count, 0.5f);
  auto component = [&](int i) {
    int axis = i % 4;
    if (axis == 3) return 0.0;
    return sum(0, count, [&](int j) {
      double r2 = squaredDistance(&bodies[4 * j], &bodies[i - axis]) + 0.5;
      return (bodies[4 * j + axis] - bodies[i]) * bodies[4 * j + 3] / (r2 * std::sqrt(r2));
    });
  };
  run.expect(acceleration, component, {2e-3});
}

WORKLOAD(lennard_jones) {
  int atoms = run.scaled(12'167), listed = 48;
  // A jittered lattice, so that no two atoms come close enough to swamp the others' forces.
  auto lattice = run.values<float>(4 * atoms, -0.05, 0.05);
  for (int i = 0; i < atoms; ++i) {
    const int cell[] = {i % 6, i / 6 % 6, i / 36};
    for (int d = 0; d < 3; ++d) lattice[4 * i + d] += float(cell[d]);
  }
  auto list = run.values<int>(atoms * listed, 1, 100);
  for (int i = 0; i < atoms * listed; ++i) list[i] = (list[i] + i) % atoms;
  auto force = run.zeros<float>(4 * atoms);
  run.launch({atoms}, {128}, force, run.array(lattice), run.array(list), listed, 15.5f, atoms);
  auto component = [&](int i) {
    int atom = i / 4, axis = i % 4;
    return sum(0, axis == 3 ? 0 : listed, [&](int j) {
      const float* other = &lattice[4 * list[j * atoms + atom]];
      double r2 = squaredDistance(&lattice[4 * atom], other), r6 = r2 * r2 * r2;
      return r2 < 15.5 ? (lattice[i] - other[axis]) * (2 / r6 - 1) / (r2 * r6) : 0;
    });
  };
  run.expect(force, component, {2e-4});
}

WORKLOAD(black_scholes) {
  int n = run.scaled(400'000);
  auto call = run.zeros<float>(n), put = run.zeros<float>(n), spot = run.random<float>(n, 5, 30);
  auto strike = run.random<float>(n, 1, 100), years = run.random<float>(n, 0.25, 10);
  float rate = 0.02f, volatility = 0.3f;
  run.launch({n}, {}, call, put, spot, strike, years, rate, volatility);
  auto discounted = [&](int i) { return strike[i] * std::exp(-double(rate) * years[i]); };
  auto callPrice = [&](int i) {
    auto normal = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
    double spread = volatility * std::sqrt(years[i]);
    double d1 = std::log(spot[i] / discounted(i)) / spread + spread / 2;
    return spot[i] * normal(d1) - discounted(i) * normal(d1 - spread);
  };
  run.expect(call, callPrice);
  run.expect(put, [&](int i) { return callPrice(i) + discounted(i) - spot[i]; });
}

WORKLOAD(binomial_option) {
  int options = run.scaled(48), steps = 254;
  float strike = 20, logUp = 0.02f, up = 0.495f, down = 0.5045f;
  auto spot = run.random<float>(options, 10, 40), price = run.zeros<float>(options);
  run.launch({options * (steps + 1)}, {steps + 1}, spot, price, Local<float>{steps + 1}, steps,
             strike, logUp, up, down);
  run.expect(price, [&](int i) {
    double weight = std::pow(double(down), steps), total = 0;
    for (int ups = 0; ups <= steps; ++ups) {
      total +=
          weight * std::max(spot[i] * std::exp(double(logUp) * (2 * ups - steps)) - strike, 0.0);
      weight *= double(up) / down * (steps - ups) / (ups + 1);
    }
    return total;
  });
}

WORKLOAD(mandelbrot) {
  int width = run.side(400), height = run.side(300), limit = 200;
  float left = -2.2f, top = -1.2f, step = 3.2f / float(width);
  auto out = run.zeros<int>(width * height);
  run.launch({width, height}, {}, out, left, top, step, limit);
  auto escapeTime = [&](int i) {
    int column = i % width, row = i / width, n = 0;
    double cx = left + float(column) * step, cy = top + float(row) * step;
    for (double x = 0, y = 0; n < limit && x * x + y * y <= 4; ++n)
      std::tie(x, y) = std::pair(x * x - y * y + cx, 2 * x * y + cy);
    return n;
  };
  run.expect(out, escapeTime, {.outliers = 0.005});
}

WORKLOAD(monte_carlo) {
  int paths = run.scaled(8192), steps = 48;
  auto seeds = run.random<uint32_t>(paths, 1, 4e9);
  auto payoff = run.zeros<float>(paths);
  run.launch({paths}, {64}, seeds, payoff, steps, 0.04f, 0.75f);
  auto walk = [&](int path) {
    auto uniform = [x = seeds[path]]() mutable {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
      return ((x >> 8) + 1) * 0x1p-24;
    };
    double price = 1, total = 0;
    for (int t = 0; t < steps; ++t) {
      double radius = std::sqrt(-2 * std::log(uniform()));
      price *= std::exp(0.04 * radius * std::cos(2 * pi * uniform()));
      if (price < 0.75) return 0.0;
      total += price;
    }
    return total / steps;
  };
  run.expect(payoff, walk, {1e-4, 0.002});
}

WORKLOAD(kmeans_assign) {
  int points = run.scaled(30'001), clusters = 12, dimensions = 34;
  auto features = run.random<float>(points * dimensions);
  auto centres = run.random<float>(clusters * dimensions);
  auto membership = run.zeros<int>(points);
  run.launch({points}, {256}, features, centres, membership, points, clusters, dimensions);
  auto nearest = [&](int point) {
    std::vector<double> distances(clusters);
    for (int c = 0; c < clusters; ++c)
      distances[c] = sum(0, dimensions, [&](int f) {
        double d = features[f * points + point] - centres[c * dimensions + f];
        return d * d;
      });
    return std::min_element(distances.begin(), distances.end()) - distances.begin();
  };
  run.expect(membership, nearest, {.outliers = 0.002});
}

WORKLOAD(mri_q) {
  int voxels = run.scaled(4096), count = 128;
  auto samples = run.random<float>(4 * count);
  auto x = run.random<float>(voxels), y = run.random<float>(voxels), z = run.random<float>(voxels);
  auto real = run.zeros<float>(voxels), imaginary = run.zeros<float>(voxels);
  run.launch({voxels}, {256}, samples, count, x, y, z, real, imaginary);
  auto waves = [&](double shift) {
    return [&, shift](int i) {
      return sum(0, count, [&](int k) {
        const float* s = &samples[4 * k];
        return s[3] * std::cos(2 * pi * (s[0] * x[i] + s[1] * y[i] + s[2] * z[i]) - shift);
      });
    };
  };
  run.expect(real, waves(0));
  run.expect(imaginary, waves(pi / 2));
}

WORKLOAD(ray_spheres) {
  int width = run.side(427), height = run.side(320), count = 24;
  std::vector<float> spheres;
  for (int s = 0; s < count; ++s)
    spheres.insert(spheres.end(), {run.draw<float>(-4, 4), run.draw<float>(-4, 4),
                                   run.draw<float>(7, 12), run.draw<float>(0.4, 1.2)});
  auto image = run.zeros<float>(width * height);
  run.launch({width * height}, {64}, run.array(spheres), count, image, width, height);
  auto shade = [&](int pixel) {
    int column = pixel % width, row = pixel / width;
    double u = double(column) / width - 0.5, v = double(row) / height - 0.5;
    double length = std::sqrt(u * u + v * v + 1), nearest = INFINITY, result = 0;
    const float eye[3] = {};
    for (int s = 0; s < count; ++s) {
      const float* sphere = &spheres[4 * s];
      double along = (sphere[0] * u + sphere[1] * v + sphere[2]) / length;
      double depth2 = along * along - squaredDistance(sphere, eye) + sphere[3] * sphere[3];
      if (depth2 < 0 || along - std::sqrt(depth2) >= nearest) continue;
      nearest = along - std::sqrt(depth2);
      double facing = std::sqrt(depth2) / sphere[3];
      result = 0.1 + 0.6 * facing + 0.3 * std::pow(facing, 12.5);
    }
    return result;
  };
  run.expect(image, shade, {2e-3, 0.002});
}

WORKLOAD(kepler) {
  run.requireDoubles();
  int n = run.scaled(40'001);
  auto mean = run.random<double>(n, 0, 2 * pi), eccentricity = run.random<double>(n, 0, 0.9);
  auto radius = run.zeros<double>(n);
  run.launch({n}, {}, mean, eccentricity, radius);
  run.expect(radius, [&](int i) {
    double anomaly = pi, e = eccentricity[i];
    for (int step = 0; step < 12; ++step)
      anomaly -= (anomaly - e * std::sin(anomaly) - mean[i]) / (1 - e * std::cos(anomaly));
    return 1 - e * std::cos(anomaly);
  });
}

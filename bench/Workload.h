// How a kernel of kernels/ is given its data, launched and checked:
//
//   WORKLOAD(twice) {                                  // kernels/twice.cl
//     int n = run.scaled(1000);
//     auto x = run.random<float>(n);
//     run.launch({n}, {64}, x, n);
//     run.expect(x, [&](int i) { return 2 * x[i]; });  // x[i] is the value before the launch
//   }
//
// The launches are recorded, and repeated for timing once the result has proved right.
#pragma once

#include "Benchmark.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace bench {

/// A buffer or an image on the device, with the contents that it started with.
template <class T>
struct Array : std::vector<T> {
  cl_mem memory = nullptr;
};

/// A `local` argument.
template <class T>
struct Local {
  int count;
};

struct Tolerance {
  /// Absolute for integers and for values below 1, and else relative.
  double error = 0;
  /// The share of elements that may differ, where rounding can change a kernel's path.
  double outliers = 0;
};

template <class T>
inline constexpr Tolerance usualTolerance{};
template <>
inline constexpr Tolerance usualTolerance<float>{1e-4};
template <>
inline constexpr Tolerance usualTolerance<double>{1e-11};

class Run {
public:
  using Sizes = std::initializer_list<int>;

  Run(const Device& device, const Options& options, std::string name);

  /// A length, a square's side and a cube's edge, at the chosen scale.
  int scaled(int length) const { return length * _options.scale; }
  int side(int length) const { return length * int(std::lround(std::sqrt(_options.scale))); }
  int edge(int length) const { return length * int(std::lround(std::cbrt(_options.scale))); }

  void requireDoubles() const;
  void requireSubGroups();

  /// From `low` up to but not including `high`. The same on every run.
  template <class T>
  T draw(double low, double high) {
    _random = _random * 6364136223846793005 + 1442695040888963407;
    double offset = double(int64_t(_random >> 11)) * 0x1p-53 * (high - low);
    if constexpr (std::is_integral_v<T>) return T(int64_t(low) + int64_t(offset));
    return T(low + offset);
  }

  template <class T>
  std::vector<T> values(int count, double low, double high) {
    std::vector<T> result(count);
    for (T& value : result) value = draw<T>(low, high);
    return result;
  }

  template <class T>
  Array<T> array(std::vector<T> contents) {
    cl_mem memory = makeBuffer(std::as_bytes(std::span(contents)));
    return {std::move(contents), memory};
  }
  template <class T>
  Array<T> zeros(int count) {
    return array(std::vector<T>(count));
  }
  template <class T>
  Array<T> random(int count, double low = -1, double high = 1) {
    return array(values<T>(count, low, high));
  }

  /// A 2-D image of random RGBA pixels, a byte for each channel.
  Array<uint8_t> image(int width, int height);

  /// The kernel changes this array in a way that would change the work of the next run.
  template <class T>
  void restoreBetweenRuns(const Array<T>& array) {
    auto bytes = std::as_bytes(std::span(array));
    _restored.push_back({array.memory, {bytes.begin(), bytes.end()}});
  }

  /// Rounds `global` up to a multiple of `local`. An empty `local` leaves it to the driver.
  template <class... Arguments>
  void launch(Sizes global, Sizes local, const Arguments&... values) {
    enqueueNew(global, local, {argument(values)...});
  }

  /// What the array holds now.
  template <class T>
  std::vector<T> read(const Array<T>& array) const {
    std::vector<T> result(array.size());
    readInto(array.memory, result.data(), result.size() * sizeof(T));
    return result;
  }

  /// Element i must now be reference(i).
  template <class T, class Reference>
  void expect(const Array<T>& array, Reference reference, Tolerance tolerance = usualTolerance<T>) {
    expectValues(read(array), reference, tolerance);
  }

  template <class T, class Reference>
  void expectValues(const std::vector<T>& actual, Reference reference,
                    Tolerance tolerance = usualTolerance<T>) {
    compare(int(actual.size()), tolerance, std::is_integral_v<T>,
            [&](int i) { return Comparison(actual[i], T(reference(i))); });
  }

  /// The time of the recorded launches, and the time from source to the first result.
  std::vector<Figure> finish();

private:
  struct Argument {
    size_t size;
    const void* value;
  };
  struct Launch {
    Kernel kernel;
    std::vector<size_t> global, local;
  };
  struct Buffer {
    Memory memory;
    size_t size;
  };
  struct Contents {
    cl_mem memory;
    std::vector<std::byte> bytes;
  };
  /// Actual and expected. A long double holds any 64-bit integer exactly.
  using Comparison = std::pair<long double, long double>;

  template <class T>
  static Argument argument(const T& value) {
    return {sizeof value, &value};
  }
  template <class T>
  static Argument argument(const Array<T>& array) {
    return {sizeof(cl_mem), &array.memory};
  }
  template <class T>
  static Argument argument(const Local<T>& local) {
    return {local.count * sizeof(T), nullptr};
  }

  cl_mem makeBuffer(std::span<const std::byte> contents);
  void write(cl_mem memory, size_t offset, std::span<const std::byte> bytes) const;
  void readInto(cl_mem memory, void* destination, size_t size) const;
  void build();
  void enqueueNew(Sizes global, Sizes local, std::initializer_list<Argument> arguments);
  void enqueue(const Launch& launch) const;
  void compare(int count, Tolerance tolerance, bool integers,
               const std::function<Comparison(int)>& element);
  void checkGuards() const;

  const Device& _device;
  const Options& _options;
  std::string _name;
  std::string _buildOptions;
  Program _program;
  std::vector<Buffer> _buffers;
  std::vector<Memory> _images;
  std::vector<Contents> _restored;
  std::vector<Launch> _launches;
  double _secondsToResult = 0;
  uint64_t _random = 1;
};

inline constexpr std::string_view subGroupWorkloads = "sub-groups";

bool addWorkload(const char* name, std::string_view group, void (*describe)(Run&));

/// The sum of term(i) for i from `first` up to but not including `last`.
template <class Term>
double sum(int first, int last, Term term) {
  double total = 0;
  for (int i = first; i < last; ++i) total += term(i);
  return total;
}

} // namespace bench

#define WORKLOAD(name) WORKLOAD_IN("kernels", name)
/// OpenCL C 3.0, for devices with sub-groups and work-group collectives.
#define SUB_GROUP_WORKLOAD(name) WORKLOAD_IN(bench::subGroupWorkloads, name)
#define WORKLOAD_IN(group, name)                                                                   \
  static void name(bench::Run& run);                                                               \
  [[maybe_unused]] static const bool name##Added = bench::addWorkload(#name, group, name);         \
  static void name(bench::Run& run)

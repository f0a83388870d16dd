#include "Workload.h"

#include <array>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

/// Follows every buffer, to catch stores past its end.
const std::vector<std::byte> guard(512, std::byte{0xa5});

/// A sample holds this many elements from each end, where drivers handle remainders, and as many
/// again from all over.
constexpr int sampleSize = 256;

std::string readFile(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return (std::ostringstream() << file.rdbuf()).str();
}

} // namespace

bool addWorkload(const char* name, std::string_view group, void (*describe)(Run&)) {
  benchmarks().push_back(
      {name, std::string(group), [=](const Device& device, const Options& options) {
         Run run(device, options, name);
         if (group == subGroupWorkloads) run.requireSubGroups();
         describe(run);
         return run.finish();
       }});
  return true;
}

Run::Run(const Device& device, const Options& options, std::string name)
    : _device(device), _options(options), _name(std::move(name)) {}

void Run::requireDoubles() const {
  if (!_device.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG))
    throw Skipped{"the device has no double precision"};
}

void Run::requireSubGroups() {
  if (!_device.hasExtension("cl_khr_subgroup_ballot"))
    throw Skipped{"the device has no sub-groups"};
  _buildOptions = "-cl-std=CL3.0";
}

Array<uint8_t> Run::image(int width, int height) {
  if (!_device.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)) throw Skipped{"the device has no images"};
  auto pixels = values<uint8_t>(4 * width * height, 0, 256);
  cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, size_t(width), size_t(height)};
  _images.emplace_back(create(clCreateImage, _device.context(), CL_MEM_COPY_HOST_PTR, &format,
                              &shape, pixels.data()));
  return {std::move(pixels), _images.back().get()};
}

cl_mem Run::makeBuffer(std::span<const std::byte> contents) {
  _buffers.push_back({_device.makeBuffer(contents.size() + guard.size()), contents.size()});
  cl_mem memory = _buffers.back().memory.get();
  write(memory, 0, contents);
  write(memory, contents.size(), guard);
  return memory;
}

void Run::write(cl_mem memory, size_t offset, std::span<const std::byte> bytes) const {
  check(clEnqueueWriteBuffer(_device.queue(), memory, CL_TRUE, offset, bytes.size(), bytes.data(),
                             0, nullptr, nullptr));
}

void Run::readInto(cl_mem memory, void* destination, size_t size) const {
  if (std::ranges::count(_images, memory, &Memory::get) == 0)
    return check(clEnqueueReadBuffer(_device.queue(), memory, CL_TRUE, 0, size, destination, 0,
                                     nullptr, nullptr));
  std::array<size_t, 3> origin{}, region{1, 1, 1};
  check(clGetImageInfo(memory, CL_IMAGE_WIDTH, sizeof(size_t), &region[0], nullptr));
  check(clGetImageInfo(memory, CL_IMAGE_HEIGHT, sizeof(size_t), &region[1], nullptr));
  check(clEnqueueReadImage(_device.queue(), memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                           destination, 0, nullptr, nullptr));
}

void Run::build() {
  std::string source = readFile(_options.kernelFolder + "/" + _name + ".cl");
  _secondsToResult += secondsTaken([&] { _program = _device.build(source, _buildOptions); });
  if (!_options.binaryFolder.empty())
    std::ofstream(_options.binaryFolder + "/" + _name + ".bin") << binaryOf(_program);
}

void Run::enqueueNew(Sizes global, Sizes local, std::initializer_list<Argument> arguments) {
  if (!_program) build();
  _secondsToResult += secondsTaken([&] {
    Launch launch{
        makeKernel(_program, _name), {global.begin(), global.end()}, {local.begin(), local.end()}};
    for (size_t d = 0; d < launch.local.size(); ++d)
      launch.global[d] =
          (launch.global[d] + launch.local[d] - 1) / launch.local[d] * launch.local[d];
    cl_uint index = 0;
    for (const Argument& argument : arguments)
      check(clSetKernelArg(launch.kernel.get(), index++, argument.size, argument.value));
    enqueue(launch);
    check(clFinish(_device.queue()));
    _launches.push_back(std::move(launch));
  });
}

void Run::enqueue(const Launch& launch) const {
  check(clEnqueueNDRangeKernel(
      _device.queue(), launch.kernel.get(), launch.global.size(), nullptr, launch.global.data(),
      launch.local.empty() ? nullptr : launch.local.data(), 0, nullptr, nullptr));
}

void Run::compare(int count, Tolerance tolerance, bool integers,
                  const std::function<Comparison(int)>& element) {
  int compared = 0, wrong = 0;
  std::ostringstream first;
  first.precision(integers ? 20 : 9);
  auto visit = [&](int i) {
    auto [actual, expected] = element(i);
    ++compared;
    long double magnitude = integers ? 1 : std::max(1.0L, std::abs(expected));
    if (std::abs(actual - expected) <= tolerance.error * magnitude) return;
    if (wrong++ == 0) first << "element " << i << " is " << actual << ", not " << expected;
  };
  if (_options.thorough || count <= 3 * sampleSize) {
    for (int i = 0; i < count; ++i) visit(i);
  } else {
    for (int i = 0; i < sampleSize; ++i)
      for (int index : {i, count - 1 - i, draw<int>(0, count)}) visit(index);
  }
  if (wrong > tolerance.outliers * compared)
    throw std::runtime_error(first.str() + " (" + std::to_string(wrong) + " of " +
                             std::to_string(compared) + " differ)");
}

void Run::checkGuards() const {
  std::vector<std::byte> found(guard.size());
  for (const Buffer& buffer : _buffers) {
    check(clEnqueueReadBuffer(_device.queue(), buffer.memory.get(), CL_TRUE, buffer.size,
                              found.size(), found.data(), 0, nullptr, nullptr));
    if (found != guard) throw std::runtime_error("the kernel wrote past the end of a buffer");
  }
}

std::vector<Figure> Run::finish() {
  checkGuards();
  double seconds = bestTime(
      _options.seconds,
      [&] {
        for (const Launch& launch : _launches) enqueue(launch);
        check(clFinish(_device.queue()));
      },
      [&] {
        for (const Contents& contents : _restored) write(contents.memory, 0, contents.bytes);
      });
  return {{seconds * 1e6, "us"}, {_secondsToResult * 1e3, "ms from source"}};
}

} // namespace bench

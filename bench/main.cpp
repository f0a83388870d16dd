// cruller-bench: checks and times kernels and driver overheads on one OpenCL device.
#include "Benchmark.h"

#include <fnmatch.h>
#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <stdexcept>

namespace bench {
namespace {

constexpr char usage[] = R"(Usage: cruller-bench [OPTION]... [NAME]...
Checks and times benchmarks on one OpenCL device. A NAME is that of a benchmark or a group, and
may hold wildcards. The default is the group 'kernels'. A wrong result gives exit status 1.

  --list             print the benchmarks and their groups, and run nothing
  --platform TEXT    use the platform whose name contains TEXT
  --device cpu|gpu   use a device of this type
  --scale N          run N times as many work-items: 1, 4, 16 or 64
  --time MS          repeat each measurement for this long (30); 0 measures once
  --thorough         check every element of each result, not a sample
  --kernels FOLDER   read the .cl files from here
  --binaries FOLDER  save each kernel's program binary here
  --stdin            read the names from standard input, and answer each as it comes
)";

struct Request {
  Options options{.kernelFolder = KERNEL_FOLDER};
  std::string platform;
  cl_device_type deviceType = CL_DEVICE_TYPE_ALL;
  bool help = false;
  bool list = false;
  bool fromStdin = false;
  std::vector<std::string> names;
};

cl_device_type parseDeviceType(const std::string& text) {
  if (text == "cpu") return CL_DEVICE_TYPE_CPU;
  if (text == "gpu") return CL_DEVICE_TYPE_GPU;
  throw std::runtime_error("--device must be cpu or gpu");
}

int parseScale(const std::string& text) {
  for (int scale : {1, 4, 16, 64})
    if (text == std::to_string(scale)) return scale;
  throw std::runtime_error("--scale must be 1, 4, 16 or 64");
}

double parseMilliseconds(const char* text) {
  char* end = nullptr;
  unsigned long milliseconds = std::strtoul(text, &end, 10);
  if (end == text || *end || milliseconds > 3'600'000)
    throw std::runtime_error("--time must be a whole number of milliseconds, at most an hour");
  return double(milliseconds) / 1e3;
}

Request parse(int argc, char** argv) {
  const option known[] = {{"help", no_argument, nullptr, 'h'},
                          {"list", no_argument, nullptr, 'l'},
                          {"platform", required_argument, nullptr, 'p'},
                          {"device", required_argument, nullptr, 'd'},
                          {"scale", required_argument, nullptr, 's'},
                          {"time", required_argument, nullptr, 't'},
                          {"thorough", no_argument, nullptr, 'a'},
                          {"kernels", required_argument, nullptr, 'k'},
                          {"binaries", required_argument, nullptr, 'b'},
                          {"stdin", no_argument, nullptr, 'i'},
                          {}};
  Request request;
  for (int code; (code = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
    switch (code) {
    case 'h': request.help = true; break;
    case 'l': request.list = true; break;
    case 'p': request.platform = optarg; break;
    case 'd': request.deviceType = parseDeviceType(optarg); break;
    case 's': request.options.scale = parseScale(optarg); break;
    case 't': request.options.seconds = parseMilliseconds(optarg); break;
    case 'a': request.options.thorough = true; break;
    case 'k': request.options.kernelFolder = optarg; break;
    case 'b': request.options.binaryFolder = optarg; break;
    case 'i': request.fromStdin = true; break;
    default: throw std::runtime_error("see --help");
    }
  }
  request.names.assign(argv + optind, argv + argc);
  if (request.names.empty() && !request.fromStdin) request.names = {request.list ? "*" : "kernels"};
  return request;
}

std::vector<const Benchmark*> select(const std::vector<std::string>& names) {
  std::vector<const Benchmark*> selected;
  for (const std::string& name : names) {
    size_t before = selected.size();
    for (const Benchmark& benchmark : benchmarks())
      if (name == benchmark.group || fnmatch(name.c_str(), benchmark.name.c_str(), 0) == 0)
        selected.push_back(&benchmark);
    if (selected.size() == before) throw std::runtime_error("no benchmark is named " + name);
  }
  return selected;
}

/// Prints one line: the name, then "ok" and the figures, or "skipped" or "FAILED" and the reason.
bool report(const Benchmark& benchmark, const Device& device, const Options& options) {
  bool passed = true;
  const char* name = benchmark.name.c_str();
  try {
    std::vector<Figure> figures = benchmark.measure(device, options);
    std::printf("%-22s ok", name);
    for (const Figure& figure : figures) std::printf(" %12.3f %s", figure.value, figure.unit);
    std::printf("\n");
  } catch (const Skipped& skipped) {
    std::printf("%-22s skipped %s\n", name, skipped.reason);
  } catch (const std::exception& error) {
    std::string reason = error.what();
    std::ranges::replace(reason, '\n', ' ');
    std::printf("%-22s FAILED %s\n", name, reason.c_str());
    passed = false;
  }
  return passed;
}

int run(const Request& request) {
  if (request.help) return std::fputs(usage, stdout) < 0;
  std::vector<const Benchmark*> selected = select(request.names);
  if (request.list) {
    for (const Benchmark* benchmark : selected)
      std::printf("%-22s %s\n", benchmark->name.c_str(), benchmark->group.c_str());
    return 0;
  }
  Device device(request.platform, request.deviceType);
  std::printf("%s\n", device.description().c_str());
  bool passed = true;
  for (const Benchmark* benchmark : selected) passed &= report(*benchmark, device, request.options);
  for (std::string name; request.fromStdin && std::cin >> name;)
    for (const Benchmark* benchmark : select({name}))
      passed &= report(*benchmark, device, request.options);
  return passed ? 0 : 1;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return bench::run(bench::parse(argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "cruller-bench: %s\n", error.what());
  return 2;
}

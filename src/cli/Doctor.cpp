#include "cli/Commands.h"

#include "binary/Encoding.h"
#include "builder/CompilerProcess.h"
#include "cli/Gpus.h"
#include "cli/SelfTest.h"
#include "support/Cache.h"
#include "support/Settings.h"
#include "support/SpirvTranslator.h"

#include <unistd.h>

#include <fstream>

namespace cruller::cli {
namespace {

namespace fs = std::filesystem;

class Report {
public:
  /// Prints what `examine` returns, or what it throws. Returns whether it was the former.
  bool require(std::string_view subject, const std::function<std::string()>& examine) {
    bool passed = print(subject, "FAIL", examine);
    failed_ |= !passed;
    return passed;
  }

  /// The same for something that Cruller can run without.
  void prefer(std::string_view subject, const std::function<std::string()>& examine) {
    print(subject, "note", examine);
  }

  int status() const { return failed_ ? EXIT_FAILURE : EXIT_SUCCESS; }

private:
  static bool print(std::string_view subject, const char* otherwise,
                    const std::function<std::string()>& examine) {
    try {
      fmt::print("ok    {:<12} {}\n", subject, examine());
      return true;
    } catch (const std::exception& error) {
      fmt::print("{:<5} {:<12} {}\n", otherwise, subject, error.what());
      return false;
    }
  }

  bool failed_ = false;
};

std::string examineCompiler() {
  binary::CompileRequest request{.device =
                                     binary::profileOf(binary::hostTarget(settings().cpuLevel)),
                                 .source = "kernel void nothing(void) {}"};
  binary::CompileResult result = builder::runCompiler(binary::encode(request));
  if (result.binary.empty()) throw std::runtime_error(result.log.substr(0, result.log.find('\n')));
  return fmt::format("{}, making {} code", binary::Binary(result.binary).info().compiler,
                     request.device.target.processor);
}

std::string examineCache() {
  if (!cache::isUsable())
    throw std::runtime_error("every program is compiled afresh: " + cache::problem());
  if (access(cache::directory().c_str(), W_OK) != 0)
    throw std::runtime_error(cache::directory().string() + " is read-only");
  return cache::directory();
}

std::string examineRegistration() {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator("/etc/OpenCL/vendors", error)) {
    std::string library;
    std::getline(std::ifstream(entry.path()), library);
    if (fs::equivalent(library, driverPath(), error)) return entry.path();
  }
  throw std::runtime_error("not in /etc/OpenCL/vendors, so start programs with `cruller run`");
}

std::string examineProgram(std::initializer_list<const char*> names, const char* purpose) {
  for (const char* name : names)
    if (fs::path path = findProgram(name); !path.empty()) return path;
  throw std::runtime_error(fmt::format("not in PATH; {}", purpose));
}

void examineDevices(Report& report) {
  std::optional<SelfTest> test;
  std::vector<cl_device_id> devices;
  if (!report.require("loader", [&] { return test.emplace().loaderPath(); })) return;
  report.require("driver", [&] {
    devices = test->devices();
    return driverPath();
  });
  for (cl_device_id device : devices)
    report.require("self-test", [&] {
      std::string name = test->nameOf(device);
      try {
        test->run(device);
      } catch (const std::exception& error) {
        throw std::runtime_error(name + ": " + error.what());
      }
      return name;
    });
}

} // namespace

int doctor() {
  Report report;
  report.require("compiler", examineCompiler);
  report.prefer("SPIR-V", [] {
    const SpirvTranslator& translator = requireSpirvTranslator();
    return fmt::format("1.0 to 1.{}, through {}", translator.minorVersion(),
                       translator.path.string());
  });
  report.prefer("cache", examineCache);
  const std::vector<GpuFinding> gpus = findGpus();
  for (const GpuFinding& gpu : gpus)
    report.prefer("GPU", [&] {
      if (!gpu.obstacle.empty()) throw std::runtime_error(gpu.description + ": " + gpu.obstacle);
      return gpu.description;
    });
  if (gpus.empty())
    report.prefer("GPU", []() -> std::string { throw std::runtime_error("none found"); });
  examineDevices(report);
  report.prefer("registered", examineRegistration);
  report.prefer("gdb", [] { return examineProgram({"gdb"}, "`cruller debug` needs it"); });
  report.prefer("lldb", [] { return examineProgram({"lldb", "lldb-22"}, "it is optional"); });
  if (std::ranges::count(gpus, "", &GpuFinding::obstacle) != 0)
    report.prefer("cuda-gdb",
                  [] { return examineProgram({"cuda-gdb"}, "only it can enter GPU kernels"); });
  return report.status();
}

} // namespace cruller::cli

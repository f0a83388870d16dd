#include "drivers/cuda/Jit.h"

#include "binary/Binary.h"
#include "drivers/cpu/Pool.h"
#include "hostlib/FloatEnvironment.h"
#include "support/Arithmetic.h"
#include "support/Cache.h"
#include "support/Error.h"
#include "support/Log.h"
#include "support/Text.h"

#include <future>

namespace cruller::cuda {
namespace {

constexpr unsigned registersPerBlock = 1 << 16;

/// A shorter program is not worth more threads.
constexpr size_t longPtx = size_t{32} << 10;

int driverVersion() {
  int version = 0;
  api().cuDriverGetVersion(&version);
  return version;
}

class JitOptions {
public:
  JitOptions(std::string_view ptx, Code::Options options) {
    if (options.debug) {
      add(JitOption::GenerateDebugInfo, 1);
      add(JitOption::OptimizationLevel, 0);
    } else if (options.hostThreads > 1 && ptx.size() > longPtx && driverVersion() >= 13000) {
      add(JitOption::Threads, options.hostThreads);
    }
    // Registers are handed out by eights, to four warps at a time.
    if (options.threads != 0)
      add(JitOption::MaxRegisters,
          std::min<unsigned>(registersPerBlock / alignUp(options.threads, 128) / 8 * 8, 255));
  }

  void keepLog() {
    add(JitOption::ErrorLog, reinterpret_cast<uintptr_t>(log_));
    add(JitOption::ErrorLogSize, sizeof log_);
  }

  unsigned count() const { return names_.size(); }
  JitOption* names() { return names_.data(); }
  void** values() { return values_.data(); }

  void check(Result result) const {
    if (result != Result::Success)
      fail(CL_BUILD_PROGRAM_FAILURE, "the NVIDIA driver did not take the program: {}\n{}",
           describe(result), log_);
  }

private:
  void add(JitOption name, uintptr_t value) {
    names_.push_back(name);
    values_.push_back(reinterpret_cast<void*>(value));
  }

  std::vector<JitOption> names_;
  std::vector<void*> values_;
  char log_[8192] = {};
};

/// Loading PTX directly would give us no machine code to keep.
std::string assemble(std::string ptx, JitOptions& options) {
  LinkHandle link = nullptr;
  options.check(api().cuLinkCreate(options.count(), options.names(), options.values(), &link));
  std::unique_ptr<OpaqueLink, Result (*)(LinkHandle)> owner(link, api().cuLinkDestroy);
  options.check(api().cuLinkAddData(link, JitInput::Ptx, ptx.data(), ptx.size() + 1, "program", 0,
                                    nullptr, nullptr));
  void* cubin = nullptr;
  size_t size = 0;
  options.check(api().cuLinkComplete(link, &cubin, &size));
  return {static_cast<const char*>(cubin), size};
}

std::string cachedCubin(const Gpu& gpu, std::string_view ptx, unsigned threads,
                        JitOptions& options) {
  const std::string name = fmt::format(
      "cubins/{}-sm_{}{}-{}-{}", binary::hashOf(ptx), gpu.attribute(DeviceAttribute::ComputeMajor),
      gpu.attribute(DeviceAttribute::ComputeMinor), driverVersion(), threads);
  cache::Lock lock(name);
  if (std::optional<std::string> cubin = cache::read(name)) return std::move(*cubin);
  CRULLER_LOG(Info, Cache, "miss for {}", name);
  std::string cubin = assemble(std::string(ptx), options);
  cache::write(name, cubin);
  return cubin;
}

} // namespace

Code::Code(Gpu& gpu, std::string_view ptx, Options options) : gpu_(gpu) {
  Gpu::Current current(gpu);
  // The assembler folds constants on the application's thread.
  const hostlib::DefaultFloatEnvironment environment;
  JitOptions jit(ptx, options);
  jit.keepLog();
  // The linker's way compiles each function by itself, and a kernel then holds as many registers as
  // the rarest of its callees might use. Such PTX is loaded as it is, and CUDA's own cache keeps
  // it.
  const bool hasCalls = ptx.find(".func") != std::string_view::npos;
  std::string image =
      options.debug || hasCalls ? std::string(ptx) : cachedCubin(gpu, ptx, options.threads, jit);
  if (hasCalls && !options.debug && loadAsLibrary(image, options)) return;
  jit.check(
      api().cuModuleLoadDataEx(&handle_, image.c_str(), jit.count(), jit.names(), jit.values()));
}

/// CUDA assembles several libraries at once, but only one module. It keeps their options, and so is
/// given no log: after a failure, loading the module tells why.
bool Code::loadAsLibrary(const std::string& ptx, Options options) {
  JitOptions jit(ptx, options);
  LibraryHandle library = nullptr;
  if (!api().cuLibraryLoadData ||
      api().cuLibraryLoadData(&library, ptx.c_str(), jit.names(), jit.values(), jit.count(),
                              nullptr, nullptr, 0) != Result::Success)
    return false;
  if (api().cuLibraryGetModule(&handle_, library) == Result::Success)
    library_ = library;
  else
    api().cuLibraryUnload(library);
  return library_ != nullptr;
}

Code::~Code() {
  Gpu::Current current(gpu_);
  library_ ? api().cuLibraryUnload(library_) : api().cuModuleUnload(handle_);
}

FunctionHandle Code::find(const std::string& symbol) const {
  FunctionHandle function = nullptr;
  const Result result = api().cuModuleGetFunction(&function, handle_, symbol.c_str());
  if (result == Result::NotFound) return nullptr;
  check(result, "load a kernel");
  return function;
}

Codes loadModules(Gpu& gpu, std::string_view ptx, Code::Options options) {
  const std::vector<std::string_view> modules = split(ptx, '\0');
  options.hostThreads = cpu::poolSize() / std::max<size_t>(modules.size(), 1);
  auto load = [&](std::string_view one) { return std::make_shared<const Code>(gpu, one, options); };
  std::vector<std::future<std::shared_ptr<const Code>>> loading;
  for (std::string_view one : modules) {
    // Where no thread is to be had, this one does the work.
    const bool isFirst = loading.empty();
    loading.push_back(std::async(
        isFirst ? std::launch::deferred : std::launch::async | std::launch::deferred, load, one));
  }
  Codes codes;
  for (auto& code : loading) codes.push_back(code.get());
  return codes;
}

} // namespace cruller::cuda

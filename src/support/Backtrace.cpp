#include "support/Backtrace.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <filesystem>
#include <memory>
#include <vector>

namespace cruller {
namespace {

void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

std::string demangled(const char* name) {
  std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

/// Null outside all loaded files.
const link_map* moduleOf(const void* address) {
  Dl_info info;
  void* module = nullptr;
  return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) ? static_cast<link_map*>(module)
                                                           : nullptr;
}

struct Frame {
  std::string function;
  std::string place;
};

/// The functions at this address, the innermost of those that were inlined first.
std::vector<Frame> lookUp(backtrace_state* symbols, uintptr_t address) {
  std::vector<Frame> frames;
  auto addFrame = [](void* data, uintptr_t, const char* file, int line, const char* function) {
    static_cast<std::vector<Frame>*>(data)->push_back(
        {function ? demangled(function) : "??", file ? fmt::format("{}:{}", file, line) : ""});
    return 0;
  };
  backtrace_pcinfo(symbols, address, addFrame, ignoreError, &frames);
  if (frames.empty()) frames.push_back({"??"});

  // Line tables know only a function's bare name, and the symbol table its whole one.
  auto rename = [](void* data, uintptr_t, const char* symbol, uintptr_t, uintptr_t) {
    if (symbol) static_cast<Frame*>(data)->function = demangled(symbol);
  };
  backtrace_syminfo(symbols, address, rename, ignoreError, &frames.back());
  return frames;
}

class Symbolizer {
public:
  backtrace_state* process() const { return process_; }

  std::vector<Frame> describe(uintptr_t address) const {
    const link_map* module = moduleOf(reinterpret_cast<void*>(address));
    // libbacktrace takes the file that it is given for the main program, and so places it there.
    std::vector<Frame> frames =
        module == own_ && ownSymbols_
            ? lookUp(ownSymbols_, address - own_->l_addr + _r_debug.r_map->l_addr)
            : lookUp(process_, address);
    if (module && frames.back().place.empty())
      frames.back().place = fmt::format("{}+{:#x}", module->l_name, address - module->l_addr);
    return frames;
  }

private:
  static backtrace_state* open(const char* file) {
    return backtrace_create_state(file, /*threaded=*/1, ignoreError, nullptr);
  }

  backtrace_state* const process_ = open(nullptr);
  const link_map* const own_ = moduleOf(reinterpret_cast<void*>(ignoreError));
  /// The library is stripped, and its symbols lie beside it.
  const std::filesystem::path ownFile_ =
      std::filesystem::path(own_->l_name).replace_extension("symbols");
  backtrace_state* const ownSymbols_ = exists(ownFile_) ? open(ownFile_.c_str()) : nullptr;
};

} // namespace

std::string currentBacktrace() {
  static const Symbolizer& symbolizer = *new Symbolizer;
  std::vector<uintptr_t> addresses;
  auto addAddress = [](void* data, uintptr_t address) {
    if (address != UINTPTR_MAX) static_cast<std::vector<uintptr_t>*>(data)->push_back(address);
    return 0;
  };
  backtrace_simple(symbolizer.process(), /*skip=*/1, addAddress, ignoreError, &addresses);

  std::string text;
  int depth = 0;
  for (uintptr_t address : addresses)
    for (const Frame& frame : symbolizer.describe(address))
      text += fmt::format("\n  #{:<2} {} at {}", depth++, frame.function, frame.place);
  return text;
}

} // namespace cruller

#include "cli/Commands.h"

#include "support/Cache.h"
#include "support/Settings.h"

namespace cruller::cli {
namespace {

void printUsage(std::string_view kind, cache::Usage usage) {
  fmt::print("{:<10} {:>7} files {:>9.1f} MiB\n", kind, usage.files, usage.bytes / 1048576.0);
}

void requireCache() {
  if (!cache::isUsable()) throw std::runtime_error("there is no cache: " + cache::problem());
}

} // namespace

int showCache() {
  requireCache();
  fmt::print("{}, at most {} MiB\n", cache::directory().string(), settings().cacheMebibytes);
  cache::Usage total;
  for (const auto& [kind, usage] : cache::usage()) {
    printUsage(kind, usage);
    total.files += usage.files;
    total.bytes += usage.bytes;
  }
  printUsage("total", total);
  return EXIT_SUCCESS;
}

int clearCache() {
  requireCache();
  if (std::error_code error = cache::clear())
    throw std::system_error(error, "cannot clear " + cache::directory().string());
  fmt::print("cleared {}\n", cache::directory().string());
  return EXIT_SUCCESS;
}

} // namespace cruller::cli

#include "cli/Commands.h"

#include "support/Settings.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace cruller::cli {
namespace {

/// In microseconds, as the timeline has them.
struct Total {
  std::string name;
  uint64_t count = 0;
  double time = 0;
  double shortest = std::numeric_limits<double>::max();
  double longest = 0;
};

/// The longest first.
std::vector<Total> kernelTotals(const std::filesystem::path& path) {
  std::map<std::string, Total> byName;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.find(R"("cat":"kernel")") == std::string::npos) continue;
    line.pop_back(); // The comma.
    const auto event = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (event.is_discarded()) continue;
    const double time = event["dur"];
    Total& total = byName[event["name"]];
    total = {event["name"], total.count + 1, total.time + time, std::min(total.shortest, time),
             std::max(total.longest, time)};
  }
  std::vector<Total> totals;
  for (const auto& entry : byName) totals.push_back(entry.second);
  std::ranges::sort(totals, std::greater(), &Total::time);
  return totals;
}

void printTotals(const std::vector<Total>& totals) {
  size_t width = 6;
  double all = 0;
  for (const Total& total : totals) {
    width = std::max(width, total.name.size());
    all += total.time;
  }
  fmt::print(stderr, "{:{}}  launches    total ms  share     mean us      min us      max us\n",
             "kernel", width);
  for (const Total& total : totals)
    fmt::print(stderr, "{:{}}{:10}{:12.3f}{:6.0f}%{:12.1f}{:12.1f}{:12.1f}\n", total.name, width,
               total.count, total.time / 1000, all > 0 ? 100 * total.time / all : 0,
               total.time / static_cast<double>(total.count), total.shortest, total.longest);
}

} // namespace

int trace(const std::string& output, const std::vector<std::string>& command) {
  // The application may change its folder.
  const std::filesystem::path path = std::filesystem::absolute(ownFileName(output));
  if (!(std::ofstream(path) << "[\n" << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  setenv("CRULLER_TRACE_FILE", replaced(path, "%", "%%").c_str(), 1);

  const int status = runToItsEnd(command);
  if (const auto totals = kernelTotals(path); totals.empty())
    fmt::print(stderr, "cruller: no kernel ran\n");
  else
    printTotals(totals);
  // Perfetto would open it as it is, but other readers want whole JSON.
  std::ofstream(path, std::ios::app) << R"({"ph":"M","pid":0,"tid":0,"name":"end","args":{}}])"
                                        "\n";
  fmt::print(stderr, "cruller: the timeline is in {}; open it at https://ui.perfetto.dev\n",
             path.string());
  return status;
}

} // namespace cruller::cli

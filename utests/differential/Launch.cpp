#include "Launch.h"

#include <sstream>

namespace differential {
namespace {

constexpr std::string_view marker = "// launch:";

template <class Record>
void forEachField(Record& launch, auto visit) {
  visit("kernel", launch.kernel);
  visit("dimensions", launch.dimensions);
  visit("global", launch.global[0], launch.global[1], launch.global[2]);
  visit("local", launch.local[0], launch.local[1], launch.local[2]);
  visit("offset", launch.offset[0], launch.offset[1], launch.offset[2]);
  visit("n", launch.n);
  visit("w", launch.w);
  visit("aliased", launch.aliased);
}

} // namespace

std::string describe(const Launch& launch) {
  std::ostringstream line;
  line << marker;
  forEachField(launch, [&](const char* name, const auto&... values) {
    line << ' ' << name;
    ((line << ' ' << values), ...);
  });
  return line.str();
}

std::vector<Launch> launchesIn(const std::string& source) {
  std::vector<Launch> launches;
  std::istringstream lines(source);
  for (std::string line, name; std::getline(lines, line);) {
    if (!line.starts_with(marker)) continue;
    std::istringstream words(line.substr(marker.size()));
    words.exceptions(std::ios::failbit);
    forEachField(launches.emplace_back(),
                 [&](const char*, auto&... values) { ((words >> name) >> ... >> values); });
  }
  return launches;
}

std::string buildOptionsIn(const std::string& source) {
  constexpr std::string_view prefix = "// options:";
  size_t start = source.find(prefix);
  if (start == std::string::npos) return "";
  start += prefix.size();
  return source.substr(start, source.find('\n', start) - start);
}

} // namespace differential

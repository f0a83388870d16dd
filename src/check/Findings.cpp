#include "check/Findings.h"

#include "support/Error.h"
#include "support/Files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <set>

namespace cruller::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, function, file, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Episode, message, workItem, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, kernel, what, related, object, offset, objectSize,
                                   isNote, count)

namespace {

using nlohmann::json;

std::string dump(const json& value, int indent = -1) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace) + '\n';
}

/// One write a line, so that those of several processes do not mix.
void append(const json& record) {
  const std::string& path = settings().checkFile;
  if (path.empty()) return;
  const std::string line = dump(record);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  if (write(file.get(), line.data(), line.size()) != std::ssize(line))
    log::announce(log::Level::Error, log::Category::Debugger, "cannot write a finding to " + path);
}

/// As for the compiler, a line ends in LF, CR or both.
std::string sourceLine(const Frame& frame) {
  if (frame.line == 0) return {};
  const std::string content = readFile(frame.file).value_or("");
  size_t start = 0;
  for (uint64_t line = 1; line < frame.line; ++line) {
    start = content.find_first_of("\r\n", start);
    if (start == content.npos) return {};
    start += content.compare(start, 2, "\r\n") == 0 ? 2 : 1;
  }
  std::string text = content.substr(start, content.find_first_of("\r\n", start) - start);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text.erase(0, text.find_first_not_of(" \t"));
  text.erase(text.find_last_not_of(" \t") + 1);
  return text;
}

std::string describe(Episode& episode) {
  std::string text = episode.message;
  if (!episode.workItem.empty())
    text += fmt::format(", by work-item {}", fmt::join(episode.workItem, ","));
  for (Frame& frame : episode.stack) {
    frame.text = sourceLine(frame);
    text += fmt::format("\n    {} {}:{}", &frame == episode.stack.data() ? "at" : "called from",
                        frame.file, frame.line);
    if (!frame.function.empty()) text += " in " + frame.function;
    if (!frame.text.empty()) text += "\n        " + frame.text;
  }
  return text;
}

std::string heading(const Finding& finding) {
  return (finding.isNote ? "note: " : "") + finding.kind +
         (finding.kernel.empty() ? "" : " in kernel " + finding.kernel);
}

} // namespace

std::string report(Finding finding) {
  std::string name = heading(finding) + ' ' + finding.site;
  if (const std::vector<Frame>& stack = finding.what.stack; !stack.empty())
    name += fmt::format(" {}:{}", stack[0].file, stack[0].line);

  // Never destroyed: leaks are noted after static objects are gone.
  static auto& reported = *new std::set<std::string>;
  static constinit std::mutex mutex;
  std::unique_lock lock(mutex);
  if (!reported.insert(name).second) {
    countAgain(name, finding.count);
    return name;
  }
  std::string text = heading(finding) + ": " + describe(finding.what);
  for (Episode& episode : finding.related) text += "\n  " + describe(episode);
  append({{"name", name}, {"finding", finding}});
  log::announce(finding.isNote ? log::Level::Info : log::Level::Error, log::Category::Debugger,
                text);
  lock.unlock();
  // A failed call stops there by itself.
  if (!finding.kernel.empty())
    cruller_breakpoint(finding.kernel.c_str(), CL_SUCCESS, text.substr(0, text.find('\n')).c_str());
  return name;
}

void countAgain(const std::string& name, uint64_t times) {
  if (times != 0) append({{"name", name}, {"times", times}});
}

void noteLaunch() {
  static constinit std::atomic_flag isNoted;
  if (!isNoted.test_and_set()) append({{"launched", true}});
}

Summary summarise(const std::filesystem::path& file) {
  std::vector<Finding> all;
  std::map<std::string, size_t> indices;
  bool hasLaunched = false;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const json record = json::parse(line, nullptr, /*allow_exceptions=*/false);
    hasLaunched |= record.contains("launched");
    if (!record.contains("name")) continue;
    const auto known = indices.find(record.at("name"));
    if (known != indices.end()) {
      all[known->second].count += record.value("times", uint64_t{1});
    } else if (record.contains("finding")) {
      indices[record.at("name")] = all.size();
      all.push_back(record.at("finding"));
    }
  }

  const size_t findings = std::ranges::count(all, false, &Finding::isNote);
  fmt::print(stderr, "cruller: {} finding{}{}\n", findings == 0 ? "no" : std::to_string(findings),
             findings == 1 ? "" : "s", hasLaunched ? "" : ", but no kernel ran");
  json document{{"version", 1}, {"findings", json::array()}, {"notes", json::array()}};
  for (const Finding& finding : all) {
    document[finding.isNote ? "notes" : "findings"].push_back(finding);
    if (finding.isNote) continue;
    const std::vector<Frame>& stack = finding.what.stack;
    fmt::print(stderr, "{:10} x {}{}\n", finding.count, heading(finding),
               stack.empty() ? ": " + finding.what.message
                             : fmt::format(" at {}:{}", stack[0].file, stack[0].line));
  }
  return {findings, dump(document, 2)};
}

} // namespace cruller::check

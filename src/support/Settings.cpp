#include "support/Settings.h"

#include "support/Text.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace cruller {
namespace {

// Each parser leaves `result` alone and returns false where it cannot read `text`.

bool parse(std::string_view text, std::string_view /*values*/, std::string& result) {
  result = text;
  return true;
}

bool parse(std::string_view text, std::string_view /*values*/, unsigned& result) {
  unsigned number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return false;
  result = number;
  return true;
}

template <class Choice>
bool parse(std::string_view text, std::string_view values, Choice& result) {
  auto names = split(values, '|');
  auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) return false;
  result = static_cast<Choice>(found - names.begin());
  return true;
}

bool parse(std::string_view text, std::string_view values, log::Mask& result) {
  log::Mask mask;
  for (std::string_view name : split(text, ',')) {
    log::Category category{};
    if (!parse(name, values, category)) return false;
    mask.bits |= name == "all" ? ~0U : 1U << static_cast<unsigned>(category);
  }
  result = mask;
  return true;
}

template <class T>
void read(T& result, const char* variable, const char* values, const char* fallback) {
  parse(fallback, values, result);
  const char* text = secure_getenv(variable);
  if (!text || !*text || parse(text, values, result)) return;
  // Not through the log, which is itself set up from the settings.
  std::fprintf(stderr, "cruller: ignoring %s=%s: expected %s\n", variable, text, values);
}

std::string referenceRow(std::string_view variable, std::string_view values,
                         std::string_view fallback, std::string_view description) {
  std::string shown;
  if (values.find('|') == std::string_view::npos) {
    shown = values;
  } else {
    for (std::string_view value : split(values, '|'))
      shown += fmt::format("{}`{}`", shown.empty() ? "" : ", ", value);
  }
  return fmt::format("| `{}` | {} | {} | {} |\n", variable, shown,
                     fallback.empty() ? "empty" : fmt::format("`{}`", fallback), description);
}

} // namespace

const Settings& settings() {
  // Never destroyed: the driver's threads may outlive exit().
  static const Settings* const instance = [] {
    auto* result = new Settings;
#define SETTING(type, member, variable, values, fallback, description)                             \
  read(result->member, variable, values, fallback);
#include "support/Settings.def"
#undef SETTING
    return result;
  }();
  return *instance;
}

const char* mpiRank() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"})
    if (const char* rank = secure_getenv(variable)) return rank;
  return nullptr;
}

std::string ownFileName(std::string_view pattern) {
  std::string name;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view mark = pattern.substr(at, 2);
    at += mark == "%p" || mark == "%r" || mark == "%%";
    if (mark == "%p")
      name += std::to_string(getpid());
    else if (mark == "%r")
      name += mpiRank() ? mpiRank() : "0";
    else
      name += mark.front();
  }
  return name;
}

std::string settingsReference() {
  std::string page = R"(# Settings

Settings are environment variables. The driver reads them once, when the loader first calls it, and
ignores them in set-user-ID programs. A value that it cannot read is reported on stderr, and the
default holds.

| variable | values | default | meaning |
| --- | --- | --- | --- |
)";
#define SETTING(type, member, ...) page += referenceRow(__VA_ARGS__);
#include "support/Settings.def"
#undef SETTING
  return page + R"(
This page is generated from `src/support/Settings.def`. To bring it up to date, run
`cruller settings > docs/settings.md`.
)";
}

} // namespace cruller

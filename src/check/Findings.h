// What the checker has found: printed by the driver at once, and summed up by `cruller check`.
#pragma once

#include "support/Settings.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cruller::check {

inline bool enabled() {
  static const bool isOn = settings().check;
  return isOn;
}

struct Frame {
  std::string function;
  std::string file;
  uint64_t line = 0;
  /// report() fills it in.
  std::string text;
};

/// Something that happened, and where.
struct Episode {
  std::string message;
  /// Its global id. Empty on the host.
  std::vector<uint64_t> workItem;
  /// Innermost first.
  std::vector<Frame> stack;
};

struct Finding {
  /// Such as "out-of-bounds".
  std::string kind;
  std::string kernel;
  Episode what;
  /// The other side of a race or of a divergence, or where an uninitialised value came from.
  std::vector<Episode> related;
  /// The argument or variable, if there is one, with the access's offset and its own size in bytes.
  std::string object;
  int64_t offset = 0;
  uint64_t objectSize = 0;
  /// A note does not fail the run.
  bool isNote = false;
  uint64_t count = 1;
  /// Findings of one kind, kernel and site are one. The line is part of the site.
  std::string site;
};

/// Prints the finding and stops in the debugger, unless its site has been reported. Returns a name
/// for countAgain().
std::string report(Finding finding);
void countAgain(const std::string& name, uint64_t times);
/// So that a run in which no kernel was checked does not pass for a clean one.
void noteLaunch();

/// Prints the counts of what a run has left in its CRULLER_CHECK_FILE, and returns them as a JSON
/// document along with the findings.
struct Summary {
  size_t findings = 0;
  std::string json;
};
Summary summarise(const std::filesystem::path& file);

} // namespace cruller::check

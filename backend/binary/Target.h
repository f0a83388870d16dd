// The machine that a program's code is made for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cruller::binary {

enum class Architecture { X86_64, Nvptx };

struct Target {
  Architecture architecture = Architecture::X86_64;
  /// "x86-64", "x86-64-v2", "x86-64-v3" or "x86-64-v4"; for NVIDIA, the like of "sm_90".
  std::string processor;
  /// What the code may use beyond that, by LLVM's names: "avx512vbmi".
  std::vector<std::string> features;
  /// The code is scheduled for the processor that compiles it. Never affects where it can run.
  bool tunedForHost = false;

  bool operator==(const Target&) const = default;
};

/// This machine's processor, using no more than the level `cap` where that names one.
Target hostTarget(std::string_view cap = {});

/// "host", an x86-64 level, or "sm_NN".
std::optional<Target> targetNamed(std::string_view name);

/// Whether code made for `code` runs on `machine`.
bool runsOn(const Target& code, const Target& machine);

/// Tells processor models apart, for the cache keys of code that is tuned for the host.
std::string hostSignature();

} // namespace cruller::binary

#include "binary/Target.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cpuid.h>

namespace cruller::binary {
namespace {

constexpr std::array<std::string_view, 4> levels{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};

/// levels.size() for a name that is none of them.
size_t levelOf(std::string_view name) { return std::ranges::find(levels, name) - levels.begin(); }

size_t hostLevel() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return 3;
  if (__builtin_cpu_supports("x86-64-v3")) return 2;
  return __builtin_cpu_supports("x86-64-v2") ? 1 : 0;
}

/// The extensions of AVX-512 that LLVM finds uses for in ordinary kernels.
std::vector<std::string> hostAvx512Features() {
  std::vector<std::string> features;
#define PROBE(name)                                                                                \
  if (__builtin_cpu_supports(name)) features.emplace_back(name)
  PROBE("avx512vbmi");
  PROBE("avx512vbmi2");
  PROBE("avx512vnni");
  PROBE("avx512vpopcntdq");
  PROBE("avx512bitalg");
  PROBE("gfni");
#undef PROBE
  return features;
}

/// The NN of a name that is `prefix` and NN, or else 0.
unsigned numberAfter(std::string_view prefix, std::string_view name) {
  if (!name.starts_with(prefix)) return 0;
  unsigned number = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data() + prefix.size(), end, number).ptr == end ? number : 0;
}

} // namespace

Target hostTarget(std::string_view cap) {
  size_t level = std::min(hostLevel(), levelOf(cap));
  Target target{.processor = std::string(levels[level]), .tunedForHost = true};
  if (level == 3 && levelOf(cap) > level) target.features = hostAvx512Features();
  return target;
}

std::optional<Target> targetNamed(std::string_view name) {
  if (name == "host") return hostTarget();
  if (levelOf(name) < levels.size()) return Target{.processor = std::string(name)};
  if (numberAfter("sm_", name) >= 70) return Target{Architecture::Nvptx, std::string(name)};
  return std::nullopt;
}

bool runsOn(const Target& code, const Target& machine) {
  if (code.architecture != machine.architecture) return false;
  if (code.architecture == Architecture::Nvptx)
    return numberAfter("sm_", code.processor) <= numberAfter("sm_", machine.processor);
  return levelOf(code.processor) <= levelOf(machine.processor) &&
         std::ranges::all_of(code.features, [&](const std::string& feature) {
           return std::ranges::count(machine.features, feature) > 0;
         });
}

std::string hostSignature() {
  // CPUID traps to the hypervisor in a virtual machine.
  static const unsigned familyAndModel = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    return eax;
  }();
  return std::to_string(familyAndModel);
}

} // namespace cruller::binary

// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cruller::binary {

/// Its message names the option.
struct InvalidOptions : std::runtime_error {
  using runtime_error::runtime_error;
};

enum class BuildStep { Build, Compile, Link };

struct BuildOptions {
  /// Throws InvalidOptions. Double quotes and backslashes group words.
  static BuildOptions parse(std::string_view text, BuildStep step = BuildStep::Build);

  bool isCxx() const { return standard.starts_with("CLC++"); }

  /// -D and -U in their order, each as one word.
  std::vector<std::string> macros;
  std::vector<std::string> includeDirectories;
  /// -w and -W*, in their order.
  std::vector<std::string> warnings;
  /// The value of -cl-std.
  std::string standard = "CL1.2";

  bool debug = false;      ///< -debug: full debug information, and a plain form of each kernel.
  bool lineTables = false; ///< -g: the optimised code keeps its line numbers.
  bool optDisable = false;
  bool kernelArgInfo = false;
  bool uniformWorkGroupSize = false;
  bool noSubgroupIfp = false;
  bool strictAliasing = false;

  bool singlePrecisionConstant = false;
  bool denormsAreZero = false;
  bool correctlyRoundedDivideSqrt = false;
  // An option that implies others sets those too.
  bool madEnable = false;
  bool noSignedZeros = false;
  bool unsafeMathOptimizations = false;
  bool finiteMathOnly = false;
  bool fastRelaxedMath = false;

  bool createLibrary = false;
  bool enableLinkOptions = false;
};

} // namespace cruller::binary

// The command line as main.cpp defines it, and the texts that are made from that.
#pragma once

#include <string>
#include <vector>

namespace cruller::cli {

struct OptionSyntax {
  /// With their dashes. None for a positional argument.
  std::vector<std::string> names;
  /// Such as "FILE". Empty for a flag.
  std::string value;
  /// Empty where the value is free.
  std::vector<std::string> choices;
  std::string description;
};

struct CommandSyntax {
  std::string name;
  std::string description;
  std::string footer;
  std::vector<OptionSyntax> options;
  /// It ends in `-- APP...`.
  bool runsApplication = false;
};

struct Syntax {
  std::string version;
  std::string description;
  std::vector<CommandSyntax> commands;
};

/// cruller(1), in roff.
std::string manualPage(const Syntax& syntax);
std::string bashCompletion(const Syntax& syntax);

} // namespace cruller::cli

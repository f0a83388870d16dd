#include "cli/Commands.h"

#include "support/Files.h"

#include <fmt/format.h>

#include <fstream>

namespace cruller::cli {
namespace {

/// gdb starts only machine code. For a script this gives the command that the system would run.
std::vector<std::string> withInterpreter(std::vector<std::string> command) {
  // Like gdb, this takes a bare name for a file of the working directory first.
  std::error_code absent;
  const std::string script = std::filesystem::is_regular_file(command[0], absent)
                                 ? command[0]
                                 : findProgram(command[0]).string();
  std::ifstream file(script);
  std::string interpreter, argument;
  if (file.get() != '#' || file.get() != '!' || !(file >> interpreter)) return command;
  std::getline(file, argument);
  argument.erase(0, argument.find_first_not_of(" \t"));
  argument.erase(argument.find_last_not_of(" \t\r") + 1);
  command[0] = script;
  if (!argument.empty()) command.insert(command.begin(), argument);
  command.insert(command.begin(), interpreter);
  return command;
}

} // namespace

std::vector<std::string> takeDebuggerOptions(std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  if (end == words.end()) return {};
  std::vector<std::string> ours{words[0]}, theirs;
  for (auto word = words.begin() + 1; word != end; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const bool takesValue = name == "--device" || name == "--kernel";
    (takesValue || name == "--check" || name == "--help" || name == "-h" ? ours : theirs)
        .push_back(*word);
    if (takesValue && name == *word && word + 1 != end) ours.push_back(*++word);
  }
  ours.insert(ours.end(), end, words.end());
  words = std::move(ours);
  return theirs;
}

int debug(const DebugArguments& arguments) {
  const std::string script = installPrefix() / "share" / "cruller" / "gdb" / "cruller.py";
  std::vector<std::string> command{arguments.device == "cuda" ? "cuda-gdb" : "gdb", "-q", "-ix",
                                   script};
  auto initially = [&](const std::string& line) { command.insert(command.end(), {"-iex", line}); };
  // No kernel exists before the program has run.
  initially("set breakpoint pending on");
  initially("set print thread-events off");
  initially("set print inferior-events off");
  for (const std::string& kernel : arguments.kernels)
    if (kernel.empty() || kernel.find_first_of(" \t\r\n") != std::string::npos)
      throw std::runtime_error(fmt::format("--kernel takes one kernel's name, not '{}'", kernel));
  if (!arguments.kernels.empty())
    initially(fmt::format("cl focus {}", fmt::join(arguments.kernels, " ")));

  if (arguments.checks) {
    if (arguments.device == "cuda") throw std::runtime_error("--check needs the CPU device");
    setenv("CRULLER_CHECK", "on", 1);
    // So that no other work-item moves on while one is looked at.
    setenv("CRULLER_THREADS", "1", 0);
    initially("break cruller_breakpoint");
  }

  command.insert(command.end(), arguments.debuggerOptions.begin(), arguments.debuggerOptions.end());
  command.emplace_back("--args");
  std::ranges::copy(withInterpreter(arguments.command), std::back_inserter(command));
  selectCruller(arguments.checks ? "cpu" : arguments.device);
  return execute(command);
}

} // namespace cruller::cli

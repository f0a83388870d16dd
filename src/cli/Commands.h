// The subcommands of `cruller`. Each returns its exit status, or throws an exception whose message
// is for the user.
#pragma once

#include "binary/Binary.h"

#include <filesystem>
#include <string>
#include <vector>

namespace cruller::cli {

/// libcruller.so, beside this program.
std::filesystem::path driverPath();

/// Makes Cruller the only platform of this process and its children, and `device` its only kind of
/// device unless that is empty.
void selectCruller(const std::string& device);

/// The file that a shell would run for this name. Empty if there is none.
std::filesystem::path findProgram(const std::string& name);

/// Replaces this process. Returns only if that fails, with the status that a shell would give.
int execute(const std::vector<std::string>& command);

/// Runs the command as a child, and returns its status as a shell gives it.
int runToItsEnd(const std::vector<std::string>& command);

/// Any file or pipe.
std::string readInput(const std::string& path);

struct BuildArguments {
  std::string input;
  std::string output;
  std::string target = "host";
  bool compileOnly = false;
  bool explain = false;
  /// As for clBuildProgram, one word each.
  std::vector<std::string> options;
};

struct DebugArguments {
  std::string device;
  std::vector<std::string> kernels;
  std::vector<std::string> debuggerOptions;
  std::vector<std::string> command;
  bool checks = false;
};

/// Removes from `debug ... -- APP` the words that are for the debugger, and returns them.
/// They do not follow our syntax: `-batch` is not five flags.
std::vector<std::string> takeDebuggerOptions(std::vector<std::string>& words);

int debug(const DebugArguments& arguments);
/// Runs the command, and prints its time per kernel.
int trace(const std::string& output, const std::vector<std::string>& command);
/// Runs the command under the checker. Findings turn a status of 0 into 1.
int runChecker(const std::string& jsonName, const std::vector<std::string>& command);
int build(const BuildArguments& arguments);
int inspect(const std::string& path, bool asJson);
int showCache();
int clearCache();
int doctor();

} // namespace cruller::cli

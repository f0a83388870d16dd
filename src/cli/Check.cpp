#include "cli/Commands.h"

#include "check/Findings.h"
#include "support/Files.h"

#include <unistd.h>

#include <fstream>

namespace cruller::cli {

int runChecker(const std::string& jsonName, const std::vector<std::string>& command) {
  const std::string jsonPath = ownFileName(jsonName);
  auto writeJson = [&](const std::string& text) {
    if (!jsonPath.empty() && !(std::ofstream(jsonPath) << text << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + jsonPath);
  };
  // Before the run, which may be long.
  writeJson("");

  // All of the application's processes append to it.
  std::string findings = absolute(std::filesystem::temp_directory_path() / "cruller-check-XXXXXX");
  if (!Descriptor(mkstemp(findings.data())))
    throw std::system_error(errno, std::generic_category(), "cannot make " + findings);
  setenv("CRULLER_CHECK", "on", 1);
  setenv("CRULLER_CHECK_FILE", findings.c_str(), 1);

  const int status = runToItsEnd(command);
  const check::Summary summary = check::summarise(findings);
  unlink(findings.c_str());
  writeJson(summary.json);
  return status == 0 && summary.findings != 0 ? EXIT_FAILURE : status;
}

} // namespace cruller::cli

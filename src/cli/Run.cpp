#include "cli/Commands.h"

#include "support/Files.h"
#include "support/Text.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace cruller::cli {

std::filesystem::path driverPath() { return installPrefix() / "lib" / "libcruller.so"; }

void selectCruller(const std::string& device) {
  std::filesystem::path driver = driverPath();
  if (!exists(driver)) throw std::runtime_error(driver.string() + " is missing");
  // Not through cruller.icd, whose path is wrong once the tree has moved. ocl-icd takes a library
  // in the first variable. The Khronos loader finds no folder there, and adds the second.
  setenv("OCL_ICD_VENDORS", driver.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", driver.c_str(), 1);
  if (!device.empty()) setenv("CRULLER_DEVICES", device.c_str(), 1);
}

std::filesystem::path findProgram(const std::string& name) {
  if (name.find('/') != name.npos) return name;
  const char* folders = getenv("PATH");
  for (std::filesystem::path folder : split(folders ? folders : "", ':'))
    if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
  return {};
}

int execute(const std::vector<std::string>& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
  int error = errno;
  fmt::print(stderr, "cruller: cannot run {}: {}\n", command[0], std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

int runToItsEnd(const std::vector<std::string>& command) {
  // These come to this process alone, as from a time limit. They wait until they can be passed on.
  sigset_t endings{}, before;
  for (int ending : {SIGTERM, SIGHUP}) sigaddset(&endings, ending);
  sigprocmask(SIG_BLOCK, &endings, &before);
  // Where this is ignored, as a parent may have left it, the child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  static pid_t child;
  child = fork();
  if (child > 0)
    for (int ending : {SIGTERM, SIGHUP})
      std::signal(ending, [](int signal) { kill(child, signal); });
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) _exit(execute(command));
  // Ctrl-C ends the application, and what it has left is still read.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace cruller::cli

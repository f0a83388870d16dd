#include "support/Files.h"

#include "support/Error.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

namespace cruller {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() { return {errno, std::generic_category()}; }

/// Leaves the file's offset alone.
std::error_code writeAll(const Descriptor& file, std::string_view content) {
  if (content.size() > largestFileSize()) return std::make_error_code(std::errc::file_too_large);

  for (size_t done = 0; done < content.size();) {
    ssize_t count = TEMP_FAILURE_RETRY(
        pwrite(file.get(), content.data() + done, content.size() - done, static_cast<off_t>(done)));
    if (count < 0) return lastError();
    done += count;
  }
  return {};
}

char ownFile[PATH_MAX];

/// While loading, since the library's name may be relative and the application may change
/// directory. Nothing may throw here.
[[gnu::constructor]] void findOwnFile() {
  Dl_info info;
  link_map* object = nullptr;
  dladdr1(ownFile, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The main program has no name there.
  if (!realpath(*object->l_name ? object->l_name : "/proc/self/exe", ownFile)) *ownFile = 0;
}

} // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0 || number > STDERR_FILENO) return;
  number_ = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(number);
}

Descriptor::~Descriptor() {
  int error = errno;
  if (number_ >= 0) close(number_);
  errno = error;
}

std::optional<std::string> readFile(const Descriptor& file) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode)) {
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    return std::nullopt;
  }

  std::string content(status.st_size, '\0');
  for (size_t done = 0; done < content.size();) {
    ssize_t count = TEMP_FAILURE_RETRY(
        pread(file.get(), content.data() + done, content.size() - done, static_cast<off_t>(done)));
    if (count < 0) return std::nullopt;
    if (count == 0) content.resize(done);
    done += count;
  }
  return content;
}

std::optional<std::string> readFile(const fs::path& path) {
  // Opening a FIFO must not wait for a writer.
  return readFile(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)));
}

uint64_t largestFileSize() {
  rlimit limit{RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

std::error_code replaceFile(const fs::path& path, std::string_view content) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) return error;
  std::string draft = path.parent_path() / ".draft-XXXXXX";
  Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return lastError();

  error = writeAll(file, content);
  if (!error && (fchmod(file.get(), S_IRUSR) != 0 || rename(draft.c_str(), path.c_str()) != 0))
    error = lastError();
  if (error) unlink(draft.c_str());
  return error;
}

Descriptor memoryFile(const char* name, std::string_view content) {
  Descriptor file(memfd_create(name, MFD_CLOEXEC));
  std::error_code error = file ? writeAll(file, content) : lastError();
  if (error) fail(CL_OUT_OF_HOST_MEMORY, "cannot make a file in memory: {}", error.message());
  return file;
}

const fs::path& installPrefix() {
  // Never destroyed: the driver's threads may outlive exit().
  static const fs::path& prefix = *new fs::path(fs::path(ownFile).parent_path().parent_path());
  return prefix;
}

} // namespace cruller

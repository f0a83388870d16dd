#include "debug/SavedFiles.h"

#include "debug/Debugger.h"
#include "debug/UserFile.h"
#include "support/Cache.h"
#include "support/Log.h"
#include "support/Settings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cruller::debug {
namespace {

namespace fs = std::filesystem;

/// Stands in for a cache that is off or unusable. A crash leaves it, and so the core file has it.
class TemporaryFolder {
public:
  TemporaryFolder() {
    std::error_code error;
    std::string pattern = fs::temp_directory_path(error) / "cruller-XXXXXX";
    if (!error && mkdtemp(pattern.data())) path_ = pattern;
  }
  ~TemporaryFolder() {
    std::error_code error;
    if (owner_ == getpid()) fs::remove_all(path_, error);
  }
  const fs::path& path() const { return path_; }

private:
  fs::path path_;
  pid_t owner_ = getpid();
};

/// Only a write tells of a full disk, a quota and a read-only file system alike.
bool hasRoom(const fs::path& folder) {
  const fs::path probe = folder / "code/probe";
  const bool fits = !replaceFile(probe, std::string(1 << 18, '\0'));
  unlink(probe.c_str());
  return fits;
}

/// Empty if nothing can be saved.
fs::path root() {
  if (cache::isUsable()) {
    static const bool isWritable = hasRoom(cache::directory());
    if (isWritable) return cache::directory();
  }
  static TemporaryFolder temporary;
  return temporary.path();
}

/// Whether another user could put something else in this folder's place, as in a TMPDIR that is
/// open to all and not sticky.
bool isReplaceable(const fs::path& folder) {
  struct stat parent{};
  return stat(folder.parent_path().c_str(), &parent) != 0 ||
         (parent.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH;
}

/// A file that is right stays as it is, since a debugger or an editor may have it open.
std::error_code writeReadOnly(const fs::path& path, std::string_view content) {
  if (readFile(path) == content) {
    // It is then not the next to be evicted. And gdb warns of code that is older than its source.
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
    return {};
  }
  std::error_code error = replaceFile(path, content);
  if (!error) cache::noteAdded(content.size());
  return error;
}

/// An embedded header's name is the application's, and may lead anywhere.
std::error_code writeWithin(const fs::path& folder, const fs::path& name,
                            std::string_view content) {
  fs::path relative = (folder / name).lexically_normal().lexically_relative(folder);
  if (folder.empty() || relative.empty() || *relative.begin() == "..")
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return writeReadOnly(folder / relative, content);
}

void announce(std::string_view message) {
  log::announce(log::Level::Info, log::Category::Debugger, message);
}

} // namespace

binary::SourceLocation locateSource(std::string_view text, std::span<const binary::Header> headers,
                                    bool inDebugContext) {
  std::string all(text);
  for (const binary::Header& header : headers) all += '\0' + header.name + '\0' + header.text;
  binary::SourceLocation location;
  if (fs::path base = root(); !base.empty())
    location.directory = base / "sources" / binary::hashOf(all).substr(0, 16);
  if (inDebugContext) location.userFile = findUserFile(text);
  return location;
}

void saveSource(const binary::SourceLocation& location, const std::string& sourcePath,
                std::string_view text, std::span<const binary::Header> headers) {
  for (const binary::Header& header : headers)
    if (std::error_code error = writeWithin(location.directory, header.name, header.text))
      CRULLER_LOG(Warning, Debugger, "header {} was not saved: {}", header.name, error.message());

  std::string where = "source is " + sourcePath;
  if (location.userFile.empty()) {
    std::error_code error = writeWithin(location.directory, sourcePath, text);
    where = error ? fmt::format("source could not be saved as {}: {}", sourcePath, error.message())
                  : "source saved as " + sourcePath;
  }
  if (settings().check) return;
  bool byDriver = detectDebugger() != Debugger::None;
  announce(fmt::format("kernel debugging is on; {} ({})", where,
                       byDriver ? "CRULLER_DEBUG=off turns it off"
                                : "building without -debug turns it off"));
}

void noteMissingSource() {
  if (settings().check)
    return announce("this program came as a binary, so its findings have no source lines; "
                    "clear the application's kernel cache to have it built from source");
  announce("this program came as a binary and has no source to debug, so it runs at full speed; "
           "clear the application's kernel cache to have it built from source");
}

std::optional<std::string> saveCode(const binary::Binary& binary) {
  fs::path base = root();
  if (base.empty() || isReplaceable(base)) return std::nullopt;
  fs::path path = base / "code" / (binary.checksum().substr(0, 16) + ".so");
  if (std::error_code error = writeReadOnly(path, binary.file())) {
    CRULLER_LOG(Warning, Debugger, "{} was not saved: {}", path.string(), error.message());
    return std::nullopt;
  }
  return path;
}

} // namespace cruller::debug

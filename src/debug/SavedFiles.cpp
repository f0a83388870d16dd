#include "debug/SavedFiles.h"

#include "debug/Debugger.h"
#include "debug/UserFile.h"
#include "support/Log.h"
#include "support/Settings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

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

/// Empty if nothing can be saved.
fs::path root() {
  static TemporaryFolder temporary;
  return temporary.path();
}

bool holds(const fs::path& path, std::string_view content) {
  std::ifstream file(path, std::ios::binary);
  std::string present(content.size() + 1, '\0');
  file.read(present.data(), static_cast<std::streamsize>(present.size()));
  return file.is_open() && std::string_view(present.data(), file.gcount()) == content;
}

/// Readers in other processes see the old file or the new one, never a part.
std::error_code writeReadOnly(const fs::path& path, std::string_view content) {
  if (holds(path, content)) return {};
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) return error;
  std::string draft = path.parent_path() / ".draft-XXXXXX";
  int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  ssize_t written = 0;
  while (!content.empty() && (written = write(file, content.data(), content.size())) > 0)
    content.remove_prefix(written);
  if (written < 0 || fchmod(file, S_IRUSR) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
    error = {errno, std::generic_category()};
    unlink(draft.c_str());
  }
  close(file);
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
  bool byDriver = detectDebugger() != Debugger::None;
  announce(fmt::format("kernel debugging is on; {} ({})", where,
                       byDriver ? "CRULLER_DEBUG=off turns it off"
                                : "building without -debug turns it off"));
}

void noteMissingSource() {
  announce("this program came as a binary and has no source to debug, so it runs at full speed; "
           "clear the application's kernel cache to have it built from source");
}

std::optional<std::string> saveCode(const binary::Binary& binary) {
  fs::path base = root();
  if (base.empty()) return std::nullopt;
  std::string name = binary.checksum().substr(0, 16);
  // Programs that load the same file would share its variables.
  static std::atomic<unsigned> copies;
  if (binary.info().globalVariableSize != 0) name += fmt::format("-{}", ++copies);

  fs::path path = base / "code" / (name + ".so");
  if (std::error_code error = writeReadOnly(path, binary.file())) {
    CRULLER_LOG(Warning, Debugger, "{} was not saved: {}", path.string(), error.message());
    return std::nullopt;
  }
  // Or gdb warns that a source file which was saved again unchanged is newer than its code.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return path;
}

} // namespace cruller::debug

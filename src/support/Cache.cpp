#include "support/Cache.h"

#include "binary/Binary.h"
#include "support/Arithmetic.h"
#include "support/Log.h"
#include "support/Settings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

namespace cruller::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// An entry starts with the hash of the rest, which is all that guards against a torn write.
constexpr size_t hashSize = 32;
constexpr uint64_t blockSize = 4096;
constexpr auto longestWait = 120s;

fs::path configuredRoot() {
  if (!settings().cacheDirectory.empty()) return settings().cacheDirectory;
  // The XDG specification has a relative path ignored.
  if (const char* base = secure_getenv("XDG_CACHE_HOME"); base && *base == '/')
    return fs::path(base) / "cruller";
  if (const char* home = secure_getenv("HOME"); home && *home)
    return fs::path(home) / ".cache" / "cruller";
  return {};
}

/// Whether another user could swap what lies in this folder for something else.
bool othersCanChange(const struct stat& folder) {
  if (folder.st_uid != geteuid() && folder.st_uid != 0) return true;
  if (folder.st_mode & S_ISVTX) return false;
  // Many systems give each user a group of the same number, and folders that it may write.
  bool groupIsOwn = folder.st_gid == getegid() && getegid() == geteuid();
  return folder.st_mode & (groupIsOwn ? S_IWOTH : S_IWOTH | S_IWGRP);
}

/// Code is loaded by path, so every folder on the way must be safe. Returns what is wrong.
std::string makePrivateDirectory(const fs::path& directory) {
  fs::path path;
  struct stat status{};
  for (const fs::path& part : directory) {
    path /= part;
    bool exists = lstat(path.c_str(), &status) == 0;
    if (!exists && ((mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
                    lstat(path.c_str(), &status) != 0))
      return fmt::format("cannot make {}: {}", path.string(),
                         std::generic_category().message(errno));
    if (!S_ISDIR(status.st_mode)) return path.string() + " is not a folder";
    if (othersCanChange(status)) return "another user can change " + path.string();
  }
  if (status.st_uid != geteuid() || status.st_mode & (S_IRWXG | S_IRWXO))
    return "another user can enter " + path.string();
  return {};
}

struct Place {
  fs::path directory;
  /// One that lasts as long as the process.
  std::string problem;
};

Place findPlace() {
  fs::path root = configuredRoot();
  if (root.empty()) return {{}, "none of CRULLER_CACHE_DIR, XDG_CACHE_HOME and HOME is set"};
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(root, error), error);
  if (error) return {root, fmt::format("cannot reach {}: {}", root.string(), error.message())};
  // A folder of our own, since the one that the user names may be open to others, or hold more.
  return {real / "private", settings().cache ? "" : "CRULLER_CACHE is off"};
}

const Place& place() {
  // Never destroyed: another thread may build a program while the process exits.
  [[clang::no_destroy]] static const Place found = findPlace();
  return found;
}

Descriptor openShared(const char* name, int flags) {
  return Descriptor(open((directory() / name).c_str(), flags | O_CREAT | O_CLOEXEC, 0600));
}

struct StoredFile {
  fs::path path;
  timespec used;
  uint64_t bytes;
};

/// Those in sub-folders: the few files at the top are the cache's own.
std::vector<StoredFile> storedFiles() {
  std::vector<StoredFile> files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(directory(), error), end; !error && at != end;
       at.increment(error)) {
    struct stat status{};
    if (at.depth() > 0 && lstat(at->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
      files.push_back({at->path(), status.st_mtim, static_cast<uint64_t>(status.st_size)});
  }
  return files;
}

uint64_t blocksOf(uint64_t bytes) { return divideUp(bytes, blockSize); }

void trimTo(uint64_t blocks) {
  std::vector<StoredFile> files = storedFiles();
  std::ranges::sort(files, std::greater(), [](const StoredFile& file) {
    return std::pair(file.used.tv_sec, file.used.tv_nsec);
  });
  uint64_t total = 0;
  for (const StoredFile& file : files) {
    if ((total += blocksOf(file.bytes)) <= blocks) continue;
    CRULLER_LOG(Info, Cache, "evicting {}", file.path.string());
    unlink(file.path.c_str());
    // Saved sources have a folder each. This fails while one holds more.
    if (file.path.parent_path().parent_path() != directory())
      rmdir(file.path.parent_path().c_str());
  }
}

} // namespace

const fs::path& directory() { return place().directory; }

// Asked at each use: the folder may have been deleted since, and made again by someone else.
std::string problem() {
  return place().problem.empty() ? makePrivateDirectory(directory()) : place().problem;
}

std::optional<std::string> read(const std::string& name) {
  if (!touch(name)) return std::nullopt;
  std::optional<std::string> entry = readFile(directory() / name);
  if (entry && entry->size() >= hashSize &&
      entry->starts_with(binary::hashOf(std::string_view(*entry).substr(hashSize))))
    return std::move(entry->erase(0, hashSize));
  CRULLER_LOG(Warning, Cache, "{} is damaged", name);
  unlink((directory() / name).c_str());
  return std::nullopt;
}

void write(const std::string& name, std::string_view content) {
  if (!settings().cache) return;
  std::string failure = problem();
  if (failure.empty())
    if (auto error = replaceFile(directory() / name, binary::hashOf(content).append(content)))
      failure = error.message();
  if (failure.empty())
    noteAdded(hashSize + content.size());
  else
    CRULLER_LOG(Warning, Cache, "{} was not stored: {}", name, failure);
}

bool touch(const std::string& name) {
  if (!isUsable()) return false;
  // A cache on a read-only file system still serves.
  fs::path path = directory() / name;
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 || access(path.c_str(), F_OK) == 0;
}

void noteAdded(uint64_t bytes) {
  if (!isUsable()) return;
  // Listing the cache is slow, so all processes tally what they add, as one byte a block appended
  // to a file. Each trim then leaves room for what may be added before the next.
  uint64_t limit = blocksOf(uint64_t{settings().cacheMebibytes} << 20), room = limit / 8;
  Descriptor tally = openShared("added", O_WRONLY | O_APPEND);
  std::string marks(blocksOf(bytes), '.');
  const uint64_t added = lseek(tally.get(), 0, SEEK_END) + marks.size();
  if (added <= std::min(room, largestFileSize()) &&
      ::write(tally.get(), marks.data(), marks.size()) >= 0)
    return;
  [[maybe_unused]] int ignored = ftruncate(tally.get(), 0);
  trimTo(limit - room);
}

// Each name has one byte of a shared file, so a process that is killed leaves nothing behind.
Lock::Lock(const std::string& name) {
  if (!isUsable()) return;
  file_ = openShared("lock", O_WRONLY);
  byte_ = static_cast<off_t>(std::hash<std::string>()(name) >> 33);
  auto deadline = std::chrono::steady_clock::now() + longestWait;
  for (auto pause = 1ms; !set(F_WRLCK) && (errno == EAGAIN || errno == EACCES) &&
                         std::chrono::steady_clock::now() < deadline;
       pause = std::min(pause + 1ms, 50ms))
    std::this_thread::sleep_for(pause);
}

// Closing is not enough, where the application has forked meanwhile.
Lock::~Lock() {
  if (file_) set(F_UNLCK);
}

bool Lock::set(short type) const {
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = byte_, .l_len = 1};
  return fcntl(file_.get(), F_OFD_SETLK, &range) == 0;
}

std::map<std::string, Usage> usage() {
  std::map<std::string, Usage> kinds;
  for (const StoredFile& file : storedFiles()) {
    Usage& kind = kinds[*file.path.lexically_relative(directory()).begin()];
    ++kind.files;
    kind.bytes += file.bytes;
  }
  return kinds;
}

std::error_code clear() {
  std::error_code error;
  if (!isUsable()) return error;
  for (fs::directory_iterator at(directory(), error), end; !error && at != end; at.increment(error))
    if (at->is_directory(error) && fs::remove_all(at->path(), error) && error) break;
  return error;
}

} // namespace cruller::cache

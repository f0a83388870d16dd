#include "debug/UserFile.h"

#include "support/Files.h"
#include "support/Log.h"
#include "support/Settings.h"
#include "support/Text.h"

#include <deque>
#include <filesystem>
#include <fstream>
#include <set>

namespace cruller::debug {
namespace {

namespace fs = std::filesystem;

// For each place that is searched.
constexpr size_t maxEntries = 20'000;
constexpr int maxDepth = 8;

/// Leaves out what changes as applications read text: byte order marks, the encoding of accents,
/// carriage returns and the blank end.
std::string essenceOf(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c == '\r' || c == '\0' || c >= 0x80; });
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text;
}

bool holds(const fs::directory_entry& file, std::string_view source, size_t sourceBytes) {
  std::error_code error;
  // Carriage returns at most double a text.
  if (!file.is_regular_file(error) || file.file_size(error) > 2 * sourceBytes + 16) return false;
  std::string text = essenceOf(readFile(file.path()).value_or(""));
  if (!source.starts_with(text)) return false;
  // Lines without code may follow: PyOpenCL appends a declaration to defeat drivers' caches.
  std::string_view rest = source.substr(text.size());
  return !text.empty() && rest.find_first_of("{}#") == std::string_view::npos;
}

/// Breadth first and in the order of names, so that the answer is the same on every run.
std::string search(const fs::path& root, std::string_view source, size_t sourceBytes) {
  struct Folder {
    fs::path path;
    int depth;
  };
  // Build folders come last: they often hold copies of the files that the user edits.
  std::deque<Folder> folders{{root, 0}}, buildFolders;
  size_t budget = maxEntries;
  while (budget > 0 && !(folders.empty() && buildFolders.empty())) {
    auto& queue = folders.empty() ? buildFolders : folders;
    Folder folder = std::move(queue.front());
    queue.pop_front();

    std::set<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator next(folder.path, error), end; next != end && budget > 0;
         next.increment(error), --budget)
      entries.insert(*next);

    for (const fs::directory_entry& entry : entries) {
      std::string name = entry.path().filename();
      if (name.ends_with(".cl") && holds(entry, source, sourceBytes))
        return fs::canonical(entry.path(), error);
      if (folder.depth < maxDepth && !name.starts_with('.') && !entry.is_symlink(error) &&
          entry.is_directory(error))
        (name.starts_with("build") ? buildFolders : folders)
            .push_back({entry.path(), folder.depth + 1});
    }
  }
  return {};
}

std::vector<fs::path> placesToSearch() {
  std::vector<fs::path> places;
  auto add = [&](const fs::path& folder) {
    std::error_code error;
    fs::path place = fs::canonical(folder, error);
    if (!error && std::ranges::find(places, place) == places.end()) places.push_back(place);
  };
  auto addFolderOf = [&](const fs::path& file) {
    std::error_code error;
    if (fs::is_regular_file(file, error)) add(fs::canonical(file, error).parent_path());
  };

  for (std::string_view folder : split(settings().sourcePath, ':')) add(folder);
  add(".");
  // To the user of an interpreter, the program is the script: its first operand.
  std::ifstream commandLine("/proc/self/cmdline");
  std::string word;
  std::getline(commandLine, word, '\0');
  while (std::getline(commandLine, word, '\0') && word.starts_with('-')) {
  }
  if (commandLine) addFolderOf(word);
  addFolderOf("/proc/self/exe");
  return places;
}

} // namespace

std::string findUserFile(std::string_view source) {
  std::string essence = essenceOf(std::string(source));
  for (const fs::path& place : placesToSearch()) {
    std::string file = search(place, essence, source.size());
    if (!file.empty()) return file;
    CRULLER_LOG(Debug, Debugger, "no .cl file under {} holds this source", place.string());
  }
  return {};
}

} // namespace cruller::debug

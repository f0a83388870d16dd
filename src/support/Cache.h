// The user's on-disk cache. Any number of processes share it, and no failure of it is an error:
// what cannot be read is a miss, and what cannot be written is dropped.
#pragma once

#include "support/Files.h"

#include <cstdint>
#include <map>

namespace cruller::cache {

/// Where the settings put the cache.
const std::filesystem::path& directory();

/// Why it cannot be used now. Empty if it can: the folder is then there, and only this user can
/// read or change what is in it.
std::string problem();
inline bool isUsable() { return problem().empty(); }

/// A name is a relative path, such as "programs/KEY".
std::optional<std::string> read(const std::string& name);
void write(const std::string& name, std::string_view content);

/// Marks an entry as used. False if there is none.
bool touch(const std::string& name);

/// Keeps the cache within its size after a file was put into directory() by other means.
void noteAdded(uint64_t bytes);

/// While one thread holds a name's lock, others wait for it, so that they find the entry and need
/// not make it too. They give up in time, since the holder may be stopped in a debugger.
class Lock {
public:
  explicit Lock(const std::string& name);
  ~Lock();

private:
  bool set(short type) const;

  Descriptor file_;
  off_t byte_ = 0;
};

struct Usage {
  uint64_t files = 0;
  uint64_t bytes = 0;
};

/// By the first part of the entries' names.
std::map<std::string, Usage> usage();

std::error_code clear();

} // namespace cruller::cache

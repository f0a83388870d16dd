// Whole files, read and written through close-on-exec descriptors.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace cruller {

/// Owns a file descriptor, or none if it is negative. It moves off 0, 1 and 2, which an application
/// that has closed them may still write to.
class Descriptor {
public:
  explicit Descriptor(int number = -1);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  /// Gives it up, without closing it.
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

private:
  int number_;
};

/// All of a regular file, whatever its offset. Empty on failure, with errno set.
std::optional<std::string> readFile(const Descriptor& file);
std::optional<std::string> readFile(const std::filesystem::path& path);

/// To make a file larger than this would raise SIGXFSZ in the application.
uint64_t largestFileSize();

/// Makes its folder if needed. Readers in other processes see the old file or the new one, never a
/// part. The new one is read-only, and private to the user.
std::error_code replaceFile(const std::filesystem::path& path, std::string_view content);

/// A file in memory, at offset 0. Throws Error.
Descriptor memoryFile(const char* name, std::string_view content = {});

/// The folder that holds bin/ and lib/, found from the library or program that this code is in.
const std::filesystem::path& installPrefix();

} // namespace cruller

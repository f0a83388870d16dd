// A program binary: an ELF file with Cruller's notes. docs/binary-format.md describes it.
#pragma once

#include "binary/Metadata.h"

#include <stdexcept>
#include <string>
#include <string_view>

namespace cruller::binary {

inline constexpr uint32_t formatVersion = 1;

/// Its message says what is wrong with the file.
struct InvalidBinary : std::runtime_error {
  using runtime_error::runtime_error;
};

/// What a binary holds beside its notes and its machine code.
struct Payload {
  /// The program as the front end left it, from which it is linked and rebuilt.
  std::string_view bitcode;
  /// Of an executable for NVIDIA.
  std::string_view ptx;
};

class Binary {
public:
  /// Verifies the checksum and reads the notes. Throws InvalidBinary.
  explicit Binary(std::string file);

  /// The whole file. That of an executable for the CPU is a shared object.
  const std::string& file() const { return file_; }
  const ProgramInfo& info() const { return info_; }
  std::string_view bitcode() const { return view(bitcode_); }
  std::string_view ptx() const { return view(ptx_); }
  /// In hexadecimal. It names this binary in the cache.
  const std::string& checksum() const { return checksum_; }

private:
  struct Range {
    size_t offset = 0;
    size_t size = 0;
  };

  std::string_view view(Range range) const {
    return std::string_view(file_).substr(range.offset, range.size);
  }

  std::string file_;
  ProgramInfo info_;
  Range bitcode_;
  Range ptx_;
  std::string checksum_;
};

/// Makes a binary by adding notes and payload to a shared object, or to nothing if that is empty.
std::string writeBinary(std::string sharedObject, const ProgramInfo& info, const Payload& payload);

/// XXH3-128, in hexadecimal.
std::string hashOf(std::string_view bytes);

} // namespace cruller::binary

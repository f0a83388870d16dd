// Any file opens as a program binary, or is refused as invalid.
#include "Fuzzer.h"

#include "binary/Binary.h"

using namespace cruller::binary;
using namespace std::literals;

static void open(const std::string& file) {
  try {
    const Binary binary(file);
    assert(binary.file() == file);
    for (std::string_view part : {binary.bitcode(), binary.ptx()})
      assert(part.data() + part.size() <= binary.file().data() + file.size());
  } catch (const InvalidBinary& error) {
    assert(*error.what());
  }
}

static void fuzz(std::string_view input) {
  std::string file(input);
  open(file);

  // Again with a right checksum, or no mutation would get past that.
  constexpr std::string_view noteTypeAndOwner = "\x03\0RCCruller\0"sv;
  constexpr size_t size = 16;
  size_t at = file.find(noteTypeAndOwner);
  if (at == file.npos || (at += noteTypeAndOwner.size()) + size > file.size()) return;
  const std::string hex = hashOf(file.replace(at, size, size, '\0'));
  for (size_t i = 0; i < size; ++i)
    file[at + i] = static_cast<char>(std::stoi(hex.substr(2 * i, 2), nullptr, 16));
  open(file);
}

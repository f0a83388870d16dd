// Any format prints with any records, as a kernel's wild store may leave them. The input is a
// format, a NUL, and the content of the printf buffer.
#include "Fuzzer.h"

#include "binary/PrintfFormat.h"
#include "hostlib/Printf.h"

#include <algorithm>
#include <memory>

using namespace cruller;

static void fuzz(std::string_view input) {
  const std::string format(input.substr(0, input.find('\0')));
  const std::string_view records = input.substr(std::min(format.size() + 1, input.size()));

  // Nothing of a format is lost, but for the second half of each %%.
  std::string text;
  for (std::string_view rest = format; auto conversion = binary::nextPrintfConversion(rest, text);)
    text += conversion->spelling;
  auto isPercent = [](char c) { return c == '%'; };
  std::string expected = format;
  std::erase_if(expected, isPercent);
  std::erase_if(text, isPercent);
  assert(text == expected);

  // Not a byte larger than it says, so that the sanitizer sees any read beyond.
  const uint32_t capacity = records.size() / 8 * 8;
  const auto memory = std::make_unique<char[]>(sizeof(abi::PrintfBuffer) + capacity);
  auto* buffer = new (memory.get()) abi::PrintfBuffer{capacity, uint32_t(records.size())};
  records.copy(reinterpret_cast<char*>(buffer + 1), capacity);
  hostlib::formatPrintf(*buffer, {&format, 1});
}

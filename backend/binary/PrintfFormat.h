// The syntax of OpenCL C's printf formats, for the compiler and for the host.
#pragma once

#include <climits>
#include <optional>
#include <string>
#include <string_view>

namespace cruller::binary {

struct PrintfConversion {
  /// The width or precision is `*`.
  static constexpr int fromArgument = INT_MIN;

  std::string_view spelling;
  std::string flags;
  int width = 0;
  /// Negative if there is none.
  int precision = -1;
  unsigned lanes = 1;
  /// The bytes of an integer that count, by the length modifier.
  unsigned integerSize = 4;
  char specifier = 0;
};

/// Consumes the format up to the end of its next conversion, if it has one, and appends the text
/// before that to `text`. Whatever is not a valid conversion counts as text.
std::optional<PrintfConversion> nextPrintfConversion(std::string_view& format, std::string& text);

} // namespace cruller::binary

#include "binary/PrintfFormat.h"

#include <charconv>
#include <utility>

namespace cruller::binary {
namespace {

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

/// Zero if the next character is none of these.
char takeOneOf(std::string_view& rest, std::string_view characters) {
  if (rest.empty() || characters.find(rest.front()) == std::string_view::npos) return 0;
  return std::exchange(rest, rest.substr(1)).front();
}

/// Zero if there is none.
int takeNumber(std::string_view& rest) {
  int number = 0;
  if (!rest.starts_with('-'))
    rest.remove_prefix(std::from_chars(rest.begin(), rest.end(), number).ptr - rest.begin());
  return number;
}

int takeAmount(std::string_view& rest) {
  return take(rest, "*") ? PrintfConversion::fromArgument : takeNumber(rest);
}

/// `ll` and `z` are not OpenCL C, but kernels ported from C use them.
constexpr std::pair<std::string_view, unsigned> lengthModifiers[] = {
    {"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}};

/// Of a text that starts with a percent sign.
std::optional<PrintfConversion> parseConversion(std::string_view text) {
  PrintfConversion conversion;
  std::string_view rest = text.substr(1);
  while (char flag = takeOneOf(rest, "-+ #0")) conversion.flags += flag;
  conversion.width = takeAmount(rest);
  if (take(rest, ".")) conversion.precision = takeAmount(rest);
  if (take(rest, "v")) {
    conversion.lanes = takeNumber(rest);
    // The modifier is required, but without it the vector's own type is the best guess.
    conversion.integerSize = 8;
  }
  for (auto [modifier, size] : lengthModifiers) {
    if (take(rest, modifier)) {
      conversion.integerSize = size;
      break;
    }
  }
  conversion.specifier = takeOneOf(rest, "diouxXaAeEfFgGcsp");
  if (!conversion.specifier || conversion.lanes == 0) return std::nullopt;
  conversion.spelling = text.substr(0, text.size() - rest.size());
  return conversion;
}

} // namespace

std::optional<PrintfConversion> nextPrintfConversion(std::string_view& format, std::string& text) {
  while (!format.empty()) {
    if (take(format, "%%")) {
      text += '%';
      continue;
    }
    if (format.front() == '%') {
      if (auto conversion = parseConversion(format)) {
        format.remove_prefix(conversion->spelling.size());
        return conversion;
      }
    }
    text += format.front();
    format.remove_prefix(1);
  }
  return std::nullopt;
}

} // namespace cruller::binary

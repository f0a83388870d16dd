#include "hostlib/Printf.h"

#include "binary/PrintfFormat.h"
#include "hostlib/FloatEnvironment.h"

#include <cruller/Printf.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cruller::hostlib {
namespace {

using abi::PrintfArgument;
using abi::PrintfRecord;
using binary::PrintfConversion;

/// A field is cut to this width or precision, so that a stray number cannot exhaust memory.
constexpr int longestField = 1 << 20;

/// While it lives, the C library formats numbers on this thread as in a fresh process.
class DefaultNumberFormat {
public:
  ~DefaultNumberFormat() { freelocale(uselocale(locale_)); }

private:
  locale_t locale_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
  DefaultFloatEnvironment environment_;
};

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct Argument : PrintfArgument {
  std::string_view bytes;

  /// Zero-extended.
  uint64_t integer(size_t lane) const {
    uint64_t value = 0;
    std::memcpy(&value, &bytes[lane * elementSize], elementSize);
    return value;
  }

  double real(size_t lane) const {
    const char* element = &bytes[lane * elementSize];
    if (elementSize == sizeof(double)) return load<double>(element);
    return elementSize == sizeof(float) ? load<float>(element) : float{load<_Float16>(element)};
  }
};

/// Trusts nothing, as a kernel's wild store may have hit the buffer.
std::optional<Argument> takeArgument(std::string_view& rest) {
  if (rest.size() < sizeof(PrintfArgument)) return std::nullopt;
  auto header = load<PrintfArgument>(rest.data());
  rest.remove_prefix(sizeof header);
  size_t size = size_t{header.elementSize} * header.count;
  size_t padded = (size + abi::printfAlignment - 1) / abi::printfAlignment * abi::printfAlignment;
  if (header.elementSize == 0 || header.elementSize > sizeof(uint64_t) || padded > rest.size())
    return std::nullopt;
  Argument argument{header, rest.substr(0, size)};
  rest.remove_prefix(padded);
  return argument;
}

int64_t signExtend(uint64_t value, unsigned bytes) {
  unsigned unused = 64 - 8 * bytes;
  return static_cast<int64_t>(value << unused) >> unused;
}

/// One conversion, with its width and precision known.
struct Field {
  const PrintfConversion& conversion;
  int width;
  int precision;

  template <class T>
  void append(std::string& text, const char* length, T value) const {
    std::string format = '%' + conversion.flags + "*.*" + length + conversion.specifier;
    size_t start = text.size();
    int size = std::snprintf(nullptr, 0, format.c_str(), width, precision, value);
    text.resize(start + std::max(size, 0));
    std::snprintf(&text[start], text.size() - start + 1, format.c_str(), width, precision, value);
  }

  void appendElement(std::string& text, const Argument& argument, size_t lane) const {
    if (argument.kind == PrintfArgument::Float) return append(text, "", argument.real(lane));
    uint64_t value = argument.integer(lane);
    unsigned size = std::min<unsigned>(conversion.integerSize, argument.elementSize);
    switch (conversion.specifier) {
    case 'c': return append(text, "", static_cast<int>(value));
    case 'p': return append(text, "", reinterpret_cast<void*>(value));
    case 'd':
    case 'i': return append(text, "l", signExtend(value, size));
    default: return append(text, "l", value & UINT64_MAX >> (64 - 8 * size));
    }
  }

  void appendArgument(std::string& text, const Argument& argument) const {
    if (argument.kind == PrintfArgument::Text)
      return append(text, "", std::string(argument.bytes).c_str());
    for (size_t lane = 0; lane < std::min(conversion.lanes, argument.count); ++lane) {
      if (lane) text += ',';
      appendElement(text, argument, lane);
    }
  }
};

bool suits(const Argument& argument, char specifier) {
  if (specifier == 's') return argument.kind == PrintfArgument::Text;
  if (std::strchr("aAeEfFgG", specifier))
    return argument.kind == PrintfArgument::Float && argument.elementSize > 1;
  return argument.kind == PrintfArgument::Integer;
}

int resolve(int amount, std::string_view& arguments) {
  if (amount == PrintfConversion::fromArgument) {
    std::optional<Argument> argument = takeArgument(arguments);
    amount = argument && argument->count ? static_cast<int>(argument->integer(0)) : 0;
  }
  return std::clamp(amount, -longestField, longestField);
}

/// A conversion without a fitting argument is printed as it was written.
std::string formatCall(std::string_view format, std::string_view arguments) {
  std::string text;
  while (auto conversion = binary::nextPrintfConversion(format, text)) {
    Field field{*conversion, resolve(conversion->width, arguments),
                resolve(conversion->precision, arguments)};
    std::optional<Argument> argument = takeArgument(arguments);
    if (argument && suits(*argument, conversion->specifier))
      field.appendArgument(text, *argument);
    else
      text += conversion->spelling;
  }
  return text;
}

/// Work-items run side by side, so their calls arrive interleaved. A line that another work-item's
/// line cuts into is brought together where it ends. All else stays in the order of the calls,
/// since work-items may also take turns to write one line.
class Lines {
public:
  void add(uint64_t workItem, const std::string& text) {
    size_t end = text.rfind('\n') + 1;
    if (end) {
      addPiece(workItem, text.substr(0, end));
      lines_.push_back(std::move(openLines_.extract(workItem).mapped()));
    }
    if (end < text.size()) addPiece(workItem, text.substr(end));
  }

  void endAll() {
    while (!openLines_.empty()) add(openLines_.begin()->first, "\n");
  }

  std::string join() {
    // How many pieces of lines that end come before each piece.
    std::vector<size_t> before(pieces_.size() + 1);
    for (const Line& line : lines_)
      for (size_t index : line) before[index + 1] = 1;
    std::partial_sum(before.begin(), before.end(), before.begin());

    for (const Line& line : lines_) {
      if (before[line.back() + 1] - before[line.front()] == line.size()) continue;
      std::string whole;
      for (size_t index : line) whole += std::exchange(pieces_[index], {});
      pieces_[line.back()] = std::move(whole);
    }
    std::string text;
    for (const std::string& piece : pieces_) text += piece;
    return text;
  }

private:
  /// The indices of its pieces.
  using Line = std::vector<size_t>;

  void addPiece(uint64_t workItem, std::string text) {
    openLines_[workItem].push_back(pieces_.size());
    pieces_.push_back(std::move(text));
  }

  std::vector<std::string> pieces_;
  std::vector<Line> lines_;
  std::unordered_map<uint64_t, Line> openLines_;
};

} // namespace

std::string formatPrintf(const abi::PrintfBuffer& buffer, std::span<const std::string> formats) {
  DefaultNumberFormat scope;
  Lines lines;
  std::string_view rest(reinterpret_cast<const char*>(&buffer + 1),
                        std::min(buffer.used, buffer.capacity));
  while (rest.size() >= sizeof(PrintfRecord)) {
    auto record = load<PrintfRecord>(rest.data());
    if (record.size < sizeof record || record.size > rest.size()) break;
    std::string_view arguments = rest.substr(sizeof record, record.size - sizeof record);
    rest.remove_prefix(record.size);
    if (record.format < formats.size())
      lines.add(record.workItem, formatCall(formats[record.format], arguments));
    else if (std::optional<Argument> format = takeArgument(arguments))
      lines.add(record.workItem, formatCall(format->bytes, arguments));
  }
  // The calls that would have ended these lines found no room.
  if (buffer.used > buffer.capacity) lines.endAll();
  return lines.join();
}

} // namespace cruller::hostlib

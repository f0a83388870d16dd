#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cruller {

/// The parts of `text` between separators, without the empty ones.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::string join(const auto& parts, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& part : parts) {
    text.append(before).append(part);
    before = separator;
  }
  return text;
}

/// With each `from`, which is not empty, replaced by `to`.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

} // namespace cruller

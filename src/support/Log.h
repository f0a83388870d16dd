// The driver's log. It is off by default, and a line that is off costs one load and a branch.
#pragma once

#include <fmt/core.h>

#include <source_location>
#include <string_view>

/// CRULLER_LOG(Info, Cache, "hit for {}", key). The arguments are evaluated only if it is logged.
#define CRULLER_LOG(level, category, ...)                                                          \
  do {                                                                                             \
    if (::cruller::log::enabled(::cruller::log::Level::level, ::cruller::log::Category::category)) \
        [[unlikely]]                                                                               \
      ::cruller::log::write(::cruller::log::Level::level, ::cruller::log::Category::category,      \
                            ::fmt::format(__VA_ARGS__));                                           \
  } while (false)

namespace cruller::log {

// Both in the order of their spellings in Settings.def.
enum class Level { Off, Fatal, Error, Warning, Info, Debug };
enum class Category { Api, Build, Cache, Queue, Memory, Debugger, Device };

/// A set of categories.
struct Mask {
  unsigned bits = 0;
};

/// Applies the settings. Until a program calls this, its log is off.
void start();

namespace detail {
/// The categories that are on at each level.
inline Mask masks[static_cast<int>(Level::Debug) + 1];
} // namespace detail

inline bool enabled(Level level, Category category) {
  return detail::masks[static_cast<int>(level)].bits >> static_cast<int>(category) & 1;
}

void write(Level level, Category category, std::string_view message,
           std::source_location where = std::source_location::current());

/// For the few things that a user must see with the log off too: prints "cruller: MESSAGE" on
/// stderr, and logs it.
void announce(Level level, Category category, std::string_view message,
              std::source_location where = std::source_location::current());

} // namespace cruller::log

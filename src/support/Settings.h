// The CRULLER_* environment variables, as Settings.def declares them.
#pragma once

#include "support/Log.h"

#include <string>
#include <string_view>

namespace cruller {

enum class Switch { Off, On, Auto };

struct Settings {
#define SETTING(type, member, ...) type member{};
#include "support/Settings.def"
#undef SETTING
};

/// Read from the environment on first use. A bad value is reported on stderr, and the default
/// holds.
const Settings& settings();

/// A file name from a setting, with each `%p` replaced by the process id.
std::string withProcessId(std::string_view pattern);

/// The reference page, in Markdown.
std::string settingsReference();

} // namespace cruller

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

/// As the launcher of an MPI job has put it into the environment. Null outside of one.
const char* mpiRank();

/// The name with `%p` replaced by the process id, `%r` by the MPI rank or else 0, and `%%` by `%`.
std::string ownFileName(std::string_view pattern);

/// The reference page, in Markdown.
std::string settingsReference();

} // namespace cruller

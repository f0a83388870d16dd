#include "support/Backtrace.h"

namespace cruller {

std::string currentBacktrace() { return {}; }

} // namespace cruller

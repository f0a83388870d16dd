// The application's thread may round in any way, trap on any exception, and read the flags.
#pragma once

#include <cfenv>

namespace cruller::hostlib {

/// While it lives, this thread computes as in a fresh process, and leaves no trace of it.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

private:
  std::fenv_t saved_;
};

} // namespace cruller::hostlib

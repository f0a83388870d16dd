#include "support/Error.h"

namespace cruller::test {

[[gnu::noinline]] void countSheep(int sheep) { invariant(sheep >= 0, "the flock is negative"); }

[[gnu::visibility("default")]] cl_int provokeInternalError(int sheep) {
  try {
    countSheep(sheep);
    return CL_SUCCESS;
  } catch (const Error& error) {
    return error.code();
  }
}

} // namespace cruller::test

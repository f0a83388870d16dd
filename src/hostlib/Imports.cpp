#include "hostlib/Imports.h"

#include <cmath>
#include <cstring>

// The compiler's own run-time library, which no header declares.
extern "C" {
float __extendhfsf2(_Float16);
_Float16 __truncsfhf2(float);
_Float16 __truncdfhf2(double);
}

namespace cruller::hostlib {

void* findImport(std::string_view name) {
#define IMPORT(function)                                                                           \
  if (name == #function) return reinterpret_cast<void*>(&::function)
#define IMPORT_MATH(function)                                                                      \
  IMPORT(function);                                                                                \
  IMPORT(function##f)
  IMPORT(memcpy);
  IMPORT(memmove);
  IMPORT(memset);
  // Single instructions on all but the oldest processors.
  IMPORT_MATH(fma);
  IMPORT_MATH(ceil);
  IMPORT_MATH(floor);
  IMPORT_MATH(trunc);
  IMPORT_MATH(rint);
  IMPORT_MATH(nearbyint);
  IMPORT_MATH(round);
  IMPORT_MATH(roundeven);
  IMPORT_MATH(fmin);
  IMPORT_MATH(fmax);
  IMPORT(__extendhfsf2);
  IMPORT(__truncsfhf2);
  IMPORT(__truncdfhf2);
  return nullptr;
}

} // namespace cruller::hostlib

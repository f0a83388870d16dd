#include "hostlib/Imports.h"

#include "hostlib/Pipes.h"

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
#define LIBRARY(function)                                                                          \
  if (name == #function) return reinterpret_cast<void*>(&::function);
#define PIPE(import, function)                                                                     \
  if (name == #import) return reinterpret_cast<void*>(&(function));
#include "cruller/Imports.def"
  return nullptr;
}

} // namespace cruller::hostlib

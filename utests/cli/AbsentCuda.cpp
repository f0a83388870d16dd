#include "drivers/cuda/Api.h"

#include <cstdio>

#define DEFINE(name, suffix, ...)                                                                  \
  extern "C" int name##suffix() {                                                                  \
    std::fputs("libcuda: " #name "\n", stderr);                                                    \
    return 100;                                                                                    \
  }

CRULLER_CUDA_FUNCTIONS(DEFINE)

#include "core/Sampler.h"

#include "cruller/Sampler.h"

namespace cruller::core {

uint64_t Sampler::flags() const {
  uint64_t flags = (mode_.normalizedCoordinates ? abi::samplerNormalized : 0) |
                   (mode_.filter == CL_FILTER_LINEAR ? abi::samplerLinear : abi::samplerNearest);
  switch (mode_.addressing) {
  case CL_ADDRESS_CLAMP_TO_EDGE: return flags | abi::samplerClampToEdge;
  case CL_ADDRESS_CLAMP: return flags | abi::samplerClamp;
  case CL_ADDRESS_REPEAT: return flags | abi::samplerRepeat;
  case CL_ADDRESS_MIRRORED_REPEAT: return flags | abi::samplerMirroredRepeat;
  default: return flags;
  }
}

} // namespace cruller::core

#include "drivers/cuda/Api.h"

#include "support/Error.h"

#include <dlfcn.h>

namespace cruller::cuda {
namespace {

Api load() {
  Api api;
  void* library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!library) return {.problem = dlerror()};
#define FIND(name, suffix, ...)                                                                    \
  api.name = reinterpret_cast<decltype(api.name)>(dlsym(library, #name #suffix));
#define NEED(name, suffix, ...)                                                                    \
  if (!api.name)                                                                                   \
    api.problem = "the NVIDIA driver is older than release 470: it lacks " #name #suffix;
  CRULLER_CUDA_FUNCTIONS(FIND)
  CRULLER_NEWER_CUDA_FUNCTIONS(FIND)
  CRULLER_CUDA_FUNCTIONS(NEED)
#undef FIND
#undef NEED
  return api;
}

} // namespace

const Api& api() {
  static const Api& loaded = *new Api(load());
  return loaded;
}

std::string describe(Result result) {
  const char* text = nullptr;
  api().cuGetErrorString(result, &text);
  return fmt::format("{} (CUDA error {})", text ? text : "unknown error", static_cast<int>(result));
}

void check(Result result, const char* action) {
  if (result != Result::Success) [[unlikely]]
    fail(CL_OUT_OF_RESOURCES, "cannot {}: {}", action, describe(result));
}

} // namespace cruller::cuda

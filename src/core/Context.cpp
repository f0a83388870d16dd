#include "core/Context.h"

#include "support/Error.h"
#include "support/HostMemory.h"

#include <algorithm>

namespace cruller::core {

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 Notify notify, void* userData)
    : devices_(std::move(devices)), properties_(std::move(properties)), notify_(notify),
      userData_(userData) {
  for (const Ref<Device>& device : devices_) {
    const drivers::Capabilities& capabilities = device->capabilities();
    require(capabilities.unavailableBecause.empty(), CL_DEVICE_NOT_AVAILABLE,
            "{} is not available: {}", capabilities.name, capabilities.unavailableBecause);
  }
}

Context::~Context() {
  HostMemory::releaseSpares();
  destructorCallbacks_.run();
}

bool Context::has(const Device& device) const {
  return std::ranges::any_of(devices_, [&](const auto& own) { return own.get() == &device; });
}

bool Context::sharesHostMemory() const {
  return std::ranges::all_of(
      devices_, [](const auto& device) { return device->capabilities().sharesHostMemory; });
}

bool Context::hasImages() const {
  return std::ranges::any_of(devices_,
                             [](const auto& device) { return device->capabilities().hasImages(); });
}

void Context::notify(const std::string& message) const {
  if (notify_) notify_(message.c_str(), nullptr, 0, userData_);
}

} // namespace cruller::core

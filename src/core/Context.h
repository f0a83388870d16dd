#pragma once

#include "core/DestructorCallbacks.h"
#include "core/Device.h"
#include "core/SharedMemory.h"

#include <string>

namespace cruller::core {

class Context final : public Object<_cl_context> {
public:
  using Notify = void(CL_CALLBACK*)(const char* message, const void*, size_t, void* userData);

  /// `properties` is the list as the application gave it, with its terminator; or empty.
  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
          Notify notify, void* userData);
  ~Context() override;

  std::span<const Ref<Device>> devices() const { return devices_; }
  bool has(const Device& device) const;
  /// Whether all of its devices do.
  bool sharesHostMemory() const;
  /// Whether any of its devices does.
  bool hasImages() const;
  SharedMemory& sharedMemory() const { return sharedMemory_; }
  std::span<const cl_context_properties> properties() const { return properties_; }

  /// As it was when the context was created.
  debug::Debugger debugger() const { return debugger_; }
  /// Whether this device's programs are built with -debug, and run their plain form.
  bool debugs(const Device& device) const { return device.driver().admits(debugger_); }

  /// Tells the application's callback, if it gave one, about an error.
  void notify(const std::string& message) const;

  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }

private:
  std::vector<Ref<Device>> devices_;
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  void* userData_;
  const debug::Debugger debugger_ = debug::detectDebugger();
  mutable SharedMemory sharedMemory_{devices_};
  DestructorCallbacks destructorCallbacks_;
};

} // namespace cruller::core

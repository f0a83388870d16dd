#pragma once

#include "core/Context.h"

namespace cruller::core {

class Sampler final : public Object<_cl_sampler> {
public:
  struct Mode {
    bool normalizedCoordinates;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
  };

  /// `properties` is the list as the application gave it, with its terminator; or empty.
  Sampler(Context& context, Mode mode, std::vector<cl_sampler_properties> properties)
      : context_(context), mode_(mode), properties_(std::move(properties)) {}

  Context& context() const { return *context_; }
  const Mode& mode() const { return mode_; }
  std::span<const cl_sampler_properties> properties() const { return properties_; }

  /// The mode as OpenCL C's CLK_* flags.
  uint64_t flags() const;

private:
  Ref<Context> context_;
  const Mode mode_;
  const std::vector<cl_sampler_properties> properties_;
};

} // namespace cruller::core

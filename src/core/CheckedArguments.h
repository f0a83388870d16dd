#pragma once

#include "check/Bindings.h"
#include "core/KernelLaunch.h"

namespace cruller::core {

/// Tells the checker of a launch's memory objects, and then of what the kernel did to them.
class CheckedArguments {
public:
  CheckedArguments(const KernelLaunch& launch, const binary::KernelInfo& info,
                   std::span<const std::byte> block, const KernelLaunch::Pointers& pointers);

  /// Once the kernel has run.
  void tell() const;

private:
  const Command& launch_;
  const binary::KernelInfo& info_;
  check::Bindings bindings_;
};

} // namespace cruller::core

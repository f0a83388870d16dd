// A loaded kernel, and how one launch of it is spread over the threads.
#pragma once

#include "cruller/CheckedForm.h"
#include "cruller/PlainForm.h"
#include "drivers/Device.h"
#include "drivers/cpu/Pace.h"
#include "drivers/cpu/Pool.h"

namespace cruller::cpu {

class Function final : public drivers::Function {
public:
  /// `plain` is null unless launches are to run the plain form.
  Function(const binary::KernelInfo& info, const binary::KernelVersion& version,
           abi::GroupFunction* fast, const abi::PlainKernel* plain);
  /// One that has the checked form alone.
  Function(const binary::KernelInfo& info, const binary::KernelVersion& version,
           const abi::checked::Kernel& checked);

  size_t maxWorkGroupSize() const override { return maxWorkGroupSize_; }
  size_t preferredWorkGroupMultiple() const override;
  drivers::Size3 suggestLocalSize(const drivers::Range& range,
                                  const drivers::Capabilities& device) const override {
    return visibleLocalSize(range, device.computeUnits);
  }
  bool isBrief(uint64_t workItems) const override;

  void launch(const drivers::Launch& launch, unsigned threads) const;

private:
  class Groups;

  drivers::Size3 visibleLocalSize(const drivers::Range& range, unsigned threads) const;
  drivers::Size3 localSizeFor(const drivers::Range& range, unsigned threads) const;
  void runFast(Groups& groups, Share share) const;

  const binary::KernelInfo& info_;
  const binary::KernelVersion& version_;
  abi::GroupFunction* const fast_;
  const abi::PlainKernel* const plain_;
  const abi::checked::Kernel* checked_ = nullptr;
  const size_t stackSize_;
  const size_t maxWorkGroupSize_;
  mutable Pace pace_;
};

} // namespace cruller::cpu

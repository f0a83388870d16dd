#pragma once

#include "core/Device.h"

namespace cruller::core {

/// The buffer into which one launch prints, together with all that it enqueues.
class PrintfOutput {
public:
  explicit PrintfOutput(const Device& device);

  /// Of the abi::PrintfBuffer.
  uint64_t address() const { return storage_->address(); }
  /// Once the launch has finished: writes its text to standard output.
  void flush(const binary::ProgramInfo& program, std::string_view kernel) const;

private:
  std::unique_ptr<drivers::Storage> storage_;
};

} // namespace cruller::core

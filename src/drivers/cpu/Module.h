// A program binary, loaded and bound to the host.
#pragma once

#include "drivers/cpu/Function.h"
#include "drivers/cpu/Library.h"

#include <deque>

namespace cruller::cpu {

class Module final : public drivers::Module {
public:
  Module(std::shared_ptr<const binary::Binary> binary, bool debugging);

  const drivers::Function& function(size_t index) const override { return functions_[index]; }

private:
  std::shared_ptr<const binary::Binary> binary_;
  Library library_;
  std::deque<Function> functions_;
};

} // namespace cruller::cpu

// A program binary, loaded as the shared object that it is.
#pragma once

#include "drivers/cpu/Function.h"

#include <deque>

namespace cruller::cpu {

class Module final : public drivers::Module {
public:
  Module(std::shared_ptr<const binary::Binary> binary, bool debugging);
  ~Module() override;

  const drivers::Function& function(size_t index) const override { return functions_[index]; }

private:
  class Library;

  std::shared_ptr<const binary::Binary> binary_;
  std::unique_ptr<Library> library_;
  std::deque<Function> functions_;
};

} // namespace cruller::cpu

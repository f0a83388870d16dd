// The parameters that follow a kernel's own, which the driver works out at each launch. They lie in
// the constant bank, so reading one costs no instruction.
#pragma once

#include "binary/Metadata.h"

#include <llvm/IR/Argument.h>
#include <llvm/IR/Attributes.h>

namespace cruller::nvptx {

/// Until makeEntry has put real parameters in their place, its values belong to no function, and
/// the kernel must not be copied or optimised.
class ExtraParameters {
public:
  struct Parameter {
    std::unique_ptr<llvm::Argument> standIn;
    llvm::AttributeSet attributes;
  };

  explicit ExtraParameters(const binary::KernelInfo& kernel);

  /// Both return null when the parameters have no more room. Sizes are rounded up to 8 bytes.
  llvm::Value* add(llvm::IntegerType* type);
  /// A pointer to a record of so many bytes.
  llvm::Value* addRecord(llvm::LLVMContext& context, size_t size);

  llvm::ArrayRef<Parameter> all() const { return parameters_; }

  /// Those of a parameter that is such a record.
  static llvm::AttributeSet recordAttributes(llvm::LLVMContext& context, size_t size);

private:
  llvm::Value* add(llvm::Type* type, llvm::AttributeSet attributes, size_t size);

  size_t used_;
  std::vector<Parameter> parameters_;
};

} // namespace cruller::nvptx

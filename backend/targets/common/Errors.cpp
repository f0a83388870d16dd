#include "targets/common/Errors.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace cruller::targets {
namespace {

class ErrorHandler : public DiagnosticHandler {
public:
  explicit ErrorHandler(std::function<void(const std::string&)> report)
      : report_(std::move(report)) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != DS_Error) return true;
    std::string message;
    raw_string_ostream stream(message);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    report_(message);
    return true;
  }

private:
  std::function<void(const std::string&)> report_;
};

} // namespace

void onError(LLVMContext& context, std::function<void(const std::string&)> report) {
  context.setDiagnosticHandler(std::make_unique<ErrorHandler>(std::move(report)));
}

void stopAfterError(const LLVMContext& context) {
  if (context.getDiagHandlerPtr()->HasErrors) throw BuildFailed();
}

void verify(StringRef stage, const Module& module) {
  stopAfterError(module.getContext());
  std::string faults;
  raw_string_ostream stream(faults);
  if (verifyModule(module, &stream))
    module.getContext().emitError("a fault in Cruller left invalid IR in the " + stage +
                                  " form: " + faults);
  stopAfterError(module.getContext());
}

} // namespace cruller::targets

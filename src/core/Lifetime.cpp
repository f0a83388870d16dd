#include "core/Lifetime.h"

#include "check/Bindings.h"
#include "core/PrintfOutput.h"
#include "core/Scheduler.h"
#include "support/Error.h"
#include "support/Log.h"

namespace cruller::core {
namespace {

using binary::KernelRole;
using ExecutablePointer = std::shared_ptr<const Program::Executable>;

/// One work-item of a kernel without arguments.
class LifetimeLaunch final : public Command {
public:
  LifetimeLaunch(Queue& queue, ExecutablePointer executable, const binary::KernelInfo& kernel)
      : Command(queue, CL_COMMAND_TASK, Venue::Stream), executable_(std::move(executable)),
        kernel_(kernel) {}

  std::string_view name() const override {
    return kernel_.role == KernelRole::Initializer ? "constructors" : "destructors";
  }

private:
  bool isBrief() const override { return true; }

  void run() override {
    if (kernel_.prints) output_.emplace(queue().device());
    const check::Bindings none(0);
    const size_t index = &kernel_ - executable_->binary->info().kernels.data();
    queue().stream().launch({.function = &executable_->module->function(index),
                             .range = {.localSize = binary::Size3{1, 1, 1}},
                             .printfBuffer = output_ ? output_->address() : 0});
  }

  void collect() override {
    if (output_) output_->flush(executable_->binary->info(), name());
  }

  const ExecutablePointer executable_;
  const binary::KernelInfo& kernel_;
  std::optional<PrintfOutput> output_;
};

const binary::KernelInfo* kernelWithRole(const binary::ProgramInfo& program, KernelRole role) {
  auto found = std::ranges::find(program.kernels, role, &binary::KernelInfo::role);
  return found == program.kernels.end() ? nullptr : &*found;
}

void launch(Queue& queue, const ExecutablePointer& executable, KernelRole role, bool blocking) {
  const binary::KernelInfo* kernel = kernelWithRole(executable->binary->info(), role);
  if (!kernel) return;
  scheduler().submit(*makeRef<LifetimeLaunch>(queue, executable, *kernel), {}, blocking);
  scheduler().flush();
  queue.throwKeptFailure();
}

/// Holds the code while the application can use it.
struct Lifetime {
  /// This may be a thread that finishes commands, and so must wait for none.
  ~Lifetime() {
    try {
      launch(*queue, executable, KernelRole::Finalizer, false);
    } catch (const std::exception& error) {
      CRULLER_LOG(Error, Queue, "a program's destructors did not run: {}", error.what());
    }
  }

  Ref<Queue> queue;
  ExecutablePointer executable;
};

} // namespace

ExecutablePointer beginLifetime(Program::Executable executable, Context& context, Device& device) {
  auto code = std::make_shared<const Program::Executable>(std::move(executable));
  const binary::ProgramInfo& program = code->binary->info();
  if (!kernelWithRole(program, KernelRole::Initializer) &&
      !kernelWithRole(program, KernelRole::Finalizer))
    return code;
  auto queue = makeRef<Queue>(context, device, 0, std::vector<cl_queue_properties>());
  launch(*queue, code, KernelRole::Initializer, true);
  return {std::make_shared<Lifetime>(queue, code), code.get()};
}

} // namespace cruller::core

#include "core/Program.h"

#include "binary/Codeless.h"
#include "check/Findings.h"
#include "core/Lifetime.h"
#include "support/Error.h"
#include "support/Trace.h"

namespace cruller::core {
namespace {

using binary::BuildStep;

cl_int invalidOptionsCode(BuildStep step) {
  switch (step) {
  case BuildStep::Compile: return CL_INVALID_COMPILER_OPTIONS;
  case BuildStep::Link: return CL_INVALID_LINKER_OPTIONS;
  default: return CL_INVALID_BUILD_OPTIONS;
  }
}

/// Empty if none of the programs has been compiled for this device.
std::vector<std::string> linkInputsFor(const Device& device, std::span<Program* const> programs) {
  std::vector<std::string> inputs;
  for (const Program* program : programs) {
    if (std::ranges::count(program->devices(), &device, &Ref<Device>::get) == 0) continue;
    Program::Build build = program->lastBuild(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an input program is still being compiled");
    if (build.binary && build.binary->info().kind != binary::ProgramKind::Executable)
      inputs.push_back(build.binary->file());
  }
  require(inputs.empty() || inputs.size() == programs.size(), CL_INVALID_OPERATION,
          "only some of the input programs hold a compiled object or a library for the device");
  return inputs;
}

} // namespace

Program::KernelUse::KernelUse(Program& program) : program_(program) {
  std::lock_guard lock(program.mutex_);
  program.firstExecutable();
  require(std::ranges::count(program.builds_, CL_BUILD_IN_PROGRESS, &Build::status) == 0,
          CL_INVALID_PROGRAM_EXECUTABLE, "the program is still being built");
  ++program.kernels_;
}

Program::KernelUse::~KernelUse() {
  std::lock_guard lock(program_->mutex_);
  --program_->kernels_;
}

Program::Program(Context& context, std::string source)
    : context_(context), devices_(context.devices().begin(), context.devices().end()),
      source_(std::move(source)) {}

Program::Program(Context& context, builder::Spirv spirv)
    : context_(context), devices_(context.devices().begin(), context.devices().end()),
      spirv_(std::move(spirv)) {}

Program::Program(Context& context, std::vector<Ref<Device>> devices,
                 std::vector<BinaryPointer> binaries)
    : context_(context), devices_(std::move(devices)), binaries_(std::move(binaries)) {
  for (size_t i = 0; i < builds_.size(); ++i) builds_[i].binary = binaries_[i];
}

Program::Program(Context& context, std::vector<Ref<Device>> devices)
    : context_(context), devices_(std::move(devices)) {}

void Program::setSpecializationConstant(uint32_t id, std::span<const std::byte> value) {
  std::lock_guard lock(mutex_);
  require(spirv_.has_value(), CL_INVALID_PROGRAM, "the program was not created from SPIR-V");
  require(value.data(), CL_INVALID_VALUE, "spec_value is NULL");
  spirv_->setConstant(id, value);
}

bool Program::build(Devices devices, const std::string& options) {
  if (source_ || spirv_) return translate(devices, BuildStep::Build, options, {});
  require(!binaries_.empty(), CL_INVALID_OPERATION,
          "the program was made by clLinkProgram, not from source, SPIR-V or binaries");
  return run(devices, BuildStep::Build, options,
             [&](const Device& device, binary::CompileRequest request, bool debugs) {
               return builder::buildFrom(binaries_[indexOf(device)], std::move(request), debugs);
             });
}

bool Program::compile(Devices devices, const std::string& options,
                      const std::vector<binary::Header>& headers) {
  require(source_ || spirv_, CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
  return translate(devices, BuildStep::Compile, options, headers);
}

bool Program::translate(Devices devices, BuildStep kind, const std::string& options,
                        const std::vector<binary::Header>& headers) {
  std::optional<binary::SpirvModule> spirv;
  if (std::lock_guard lock(mutex_); spirv_) {
    spirv = spirv_->specialised();
    subGroupCounts_ = builder::subGroupCountsOf(*spirv);
  }
  return run(devices, kind, options,
             [&](const Device&, binary::CompileRequest request, bool debugs) {
               request.source = source_;
               request.spirv = spirv;
               request.headers = headers;
               return builder::build(std::move(request), debugs);
             });
}

bool Program::link(std::span<Program* const> inputs, const std::string& options) {
  std::vector<Ref<Device>> devices;
  for (const Ref<Device>& device : devices_)
    if (!linkInputsFor(*device, inputs).empty()) devices.push_back(device);
  require(!devices.empty(), CL_INVALID_OPERATION,
          "the input programs hold no compiled object or library for any of the devices");
  return run(devices, BuildStep::Link, options,
             [&](const Device& device, binary::CompileRequest request, bool debugs) {
               request.inputs = linkInputsFor(device, inputs);
               return builder::link(std::move(request), debugs);
             });
}

bool Program::run(Devices devices, BuildStep kind, const std::string& options, const Step& step) {
  begin(devices);
  try {
    bool succeeded = true;
    // Parts of one device share its code, unless that has variables: each device has its own.
    std::map<const Device*, Build> byDevice;
    std::map<const Device*, const Build*> sharedByRoot;
    for (const Ref<Device>& device : devices) {
      auto [entry, isNew] = byDevice.try_emplace(device.get());
      if (!isNew) continue;
      Build& own = entry->second;
      const Build*& shared = sharedByRoot[&device->root()];
      own = shared ? *shared : runFor(*device, kind, options, step);
      if (!own.executable || own.binary->info().globalVariableSize == 0) shared = &own;
      succeeded &= own.status == CL_BUILD_SUCCESS;
    }
    std::lock_guard lock(mutex_);
    for (const Ref<Device>& device : devices) finish(*device, byDevice[device.get()]);
    return succeeded;
  } catch (const std::exception& error) {
    // Applications show the log after any failure.
    std::lock_guard lock(mutex_);
    for (const Ref<Device>& device : devices)
      finish(*device, {CL_BUILD_ERROR, options, fmt::format("error: {}\n", error.what())});
    if (dynamic_cast<const binary::InvalidOptions*>(&error))
      throw Error(invalidOptionsCode(kind), error.what());
    throw;
  }
}

Program::Build Program::runFor(Device& device, BuildStep kind, const std::string& options,
                               const Step& step) const {
  trace::Scope scope("build", "build for one device");
  bool debugs = context_->debugs(device);
  Build build{CL_BUILD_ERROR, debugs ? builder::withDebug(options, kind) : options};
  bool runsPlainForm = binary::BuildOptions::parse(build.options, kind).debug;

  const bool checks = check::enabled() && device.driver().type() == CL_DEVICE_TYPE_CPU;
  builder::Outcome outcome = step(device,
                                  {.device = checks ? codeless(device.profile()) : device.profile(),
                                   .step = kind,
                                   .options = build.options},
                                  debugs);
  build.log = std::move(outcome.log);
  build.binary = std::move(outcome.binary);
  if (!build.binary) return build;

  if (build.binary->info().kind == binary::ProgramKind::Executable) {
    BinaryPointer code = build.binary;
    if (checks) {
      // The application never gets this binary, so it cannot store one that runs only when checked.
      std::string checkedOptions = builder::withDebug(options, kind);
      if (debugs && kind == BuildStep::Build) checkedOptions.insert(0, "-cl-opt-disable ");
      outcome = step(
          device,
          {.device = device.profile(), .step = kind, .options = checkedOptions, .checked = true},
          true);
      if (!outcome.binary) return {CL_BUILD_ERROR, build.options, std::move(outcome.log)};
      code = std::move(outcome.binary);
    }
    build.executable =
        beginLifetime({code, device.root().driver().load(code, runsPlainForm)}, *context_, device);
  }
  build.status = CL_BUILD_SUCCESS;
  return build;
}

void Program::begin(Devices devices) {
  // What these hold may have destructors to run, and those must not do so under the lock.
  std::vector<Build> earlier;
  std::lock_guard lock(mutex_);
  earlier = builds_;
  require(kernels_ == 0, CL_INVALID_OPERATION, "kernels of the program still exist");
  for (const Ref<Device>& device : devices)
    require(builds_[indexOf(*device)].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an earlier build of the program has not finished");
  for (const Ref<Device>& device : devices) finish(*device, {CL_BUILD_IN_PROGRESS});
}

void Program::finish(const Device& device, Build build) {
  size_t index = indexOf(device);
  if (!build.binary && !binaries_.empty()) build.binary = binaries_[index];
  builds_[index] = std::move(build);
}

size_t Program::indexOf(const Device& device) const {
  auto found = std::ranges::find(devices_, &device, &Ref<Device>::get);
  require(found != devices_.end(), CL_INVALID_DEVICE, "the device is not one of the program's");
  return found - devices_.begin();
}

bool Program::offersArgumentInfo() const {
  std::lock_guard lock(mutex_);
  return !source_ || std::ranges::any_of(builds_, [](const Build& build) {
    return build.executable && binary::BuildOptions::parse(build.options).kernelArgInfo;
  });
}

size_t Program::requiredSubGroups(const std::string& kernel) const {
  std::lock_guard lock(mutex_);
  const auto found = subGroupCounts_.find(kernel);
  return found == subGroupCounts_.end() ? 0 : found->second;
}

Program::Build Program::lastBuild(const Device& device) const {
  std::lock_guard lock(mutex_);
  const Build& own = builds_[indexOf(device)];
  if (own.status != CL_BUILD_NONE) return own;
  // A sub-device with no build of its own runs that of a device that it is a part of.
  for (const Device* whole = device.parent(); whole; whole = whole->parent())
    for (size_t i = 0; i < devices_.size(); ++i)
      if (devices_[i].get() == whole && builds_[i].executable) return builds_[i];
  return own;
}

const Program::Executable* Program::executable(const Device& device) const {
  for (size_t i = 0; i < devices_.size(); ++i)
    if (devices_[i].get() == &device && builds_[i].executable) return builds_[i].executable.get();
  return device.parent() ? executable(*device.parent()) : nullptr;
}

std::shared_ptr<const Program::Executable> Program::anyExecutable() const {
  std::lock_guard lock(mutex_);
  return firstExecutable();
}

const std::shared_ptr<const Program::Executable>& Program::firstExecutable() const {
  for (const Build& build : builds_)
    if (build.executable) return build.executable;
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for any device");
}

} // namespace cruller::core

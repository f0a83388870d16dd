#pragma once

#include "binary/Binary.h"
#include "builder/Builder.h"
#include "builder/Spirv.h"
#include "core/Context.h"

#include <functional>
#include <mutex>
#include <optional>

namespace cruller::core {

class Program final : public Object<_cl_program> {
public:
  using BinaryPointer = std::shared_ptr<const binary::Binary>;
  using Devices = std::span<const Ref<Device>>;

  /// The program's code, loaded on a device.
  struct Executable {
    BinaryPointer binary;
    std::unique_ptr<drivers::Module> module;
  };

  /// The outcome of the last build, compile or link for one device.
  struct Build {
    cl_build_status status = CL_BUILD_NONE;
    /// With the -debug that a debug context adds.
    std::string options;
    std::string log;
    /// Before any build, the one that the program was created with.
    BinaryPointer binary;
    std::shared_ptr<const Executable> executable;
  };

  /// Held by each kernel. While one exists the program cannot be built again, so its executables
  /// stay as they are.
  class KernelUse {
  public:
    /// Throws CL_INVALID_PROGRAM_EXECUTABLE if no device has an executable.
    explicit KernelUse(Program& program);
    KernelUse(const KernelUse& other) : KernelUse(*other.program_) {}
    KernelUse& operator=(const KernelUse&) = delete;
    ~KernelUse();

    Program& program() const { return *program_; }

  private:
    Ref<Program> program_;
  };

  Program(Context& context, std::string source);
  Program(Context& context, builder::Spirv spirv);
  /// binaries[i] is for devices[i].
  Program(Context& context, std::vector<Ref<Device>> devices, std::vector<BinaryPointer> binaries);
  /// One that link() will fill.
  Program(Context& context, std::vector<Ref<Device>> devices);

  Context& context() const { return *context_; }
  Devices devices() const { return devices_; }
  const std::optional<std::string>& source() const { return source_; }
  /// Empty unless the program was created from SPIR-V.
  std::string_view spirv() const { return spirv_ ? spirv_->bytes() : std::string_view(); }

  /// For the builds to come. Throws CL_INVALID_PROGRAM unless the program is from SPIR-V.
  void setSpecializationConstant(uint32_t id, std::span<const std::byte> value);

  // Each of these throws if it cannot start, and returns whether it succeeded for all devices.
  bool build(Devices devices, const std::string& options);
  bool compile(Devices devices, const std::string& options,
               const std::vector<binary::Header>& headers);
  bool link(std::span<Program* const> inputs, const std::string& options);

  /// Throws CL_INVALID_DEVICE for a device that is not the program's.
  Build lastBuild(const Device& device) const;

  /// False for one that was built from source without -cl-kernel-arg-info.
  bool offersArgumentInfo() const;

  /// The number that its SPIR-V gives this kernel's work-groups, or 0.
  size_t requiredSubGroups(const std::string& kernel) const;

  /// Null if the program was built neither for this device nor for one that it is a part of. Takes
  /// no lock, so the caller holds a KernelUse.
  const Executable* executable(const Device& device) const;

  /// That of any device. Throws CL_INVALID_PROGRAM_EXECUTABLE if there is none.
  std::shared_ptr<const Executable> anyExecutable() const;

private:
  /// Completes a request that has its device, step and options, and has it built.
  using Step = std::function<builder::Outcome(const Device&, binary::CompileRequest, bool debugs)>;

  /// Builds or compiles the source or the SPIR-V.
  bool translate(Devices devices, binary::BuildStep kind, const std::string& options,
                 const std::vector<binary::Header>& headers);
  bool run(Devices devices, binary::BuildStep kind, const std::string& options, const Step& step);
  Build runFor(Device& device, binary::BuildStep kind, const std::string& options,
               const Step& step) const;
  void begin(Devices devices);
  void finish(const Device& device, Build build);
  size_t indexOf(const Device& device) const;
  const std::shared_ptr<const Executable>& firstExecutable() const;

  Ref<Context> context_;
  std::vector<Ref<Device>> devices_;
  std::optional<std::string> source_;
  /// What the program was created with, if it was from binaries.
  std::vector<BinaryPointer> binaries_;

  mutable std::mutex mutex_;
  std::optional<builder::Spirv> spirv_;
  /// As of the last build, since they may be specialisation constants.
  builder::SubGroupCounts subGroupCounts_;
  std::vector<Build> builds_{devices_.size()};
  size_t kernels_ = 0;
};

} // namespace cruller::core

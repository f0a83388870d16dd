#include "core/Program.h"

#include "api/Call.h"
#include "api/Info.h"
#include "support/SpirvTranslator.h"
#include "support/Text.h"

#include <cstring>

using namespace cruller;
using binary::KernelRole;
using core::Program;

namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// The listed devices, or all of `otherwise` for a list that is absent.
std::vector<Ref<core::Device>> devicesIn(cl_uint count, const cl_device_id* handles,
                                         const core::Context& context,
                                         Program::Devices otherwise = {}) {
  std::vector<Ref<core::Device>> devices;
  for (cl_device_id handle : api::list(count, handles, "device_list"))
    devices.emplace_back(api::get(handle, context));
  if (devices.empty()) devices.assign(otherwise.begin(), otherwise.end());
  require(!devices.empty(), CL_INVALID_VALUE, "device_list is empty");
  return devices;
}

void checkCallback(Notify notify, void* userData) {
  require(notify || !userData, CL_INVALID_VALUE, "pfn_notify is NULL, but user_data is not");
}

std::vector<binary::Header> readHeaders(cl_uint count, const cl_program* programList,
                                        const char** nameList) {
  const auto programs = api::list(count, programList, "input_headers");
  const auto names = api::list(count, nameList, "header_include_names");
  std::vector<binary::Header> headers;
  for (cl_uint i = 0; i < count; ++i) {
    require(names[i], CL_INVALID_VALUE, "header_include_names[{}] is NULL", i);
    const std::optional<std::string>& text = api::get(programs[i]).source();
    require(text.has_value(), CL_INVALID_OPERATION, "input_headers[{}] has no source", i);
    headers.push_back({names[i], *text});
  }
  return headers;
}

std::string textOf(const char* options) { return options ? options : ""; }

std::string_view firstError(std::string_view log) {
  size_t at = log.find("error: ");
  size_t start = at == log.npos ? 0 : log.rfind('\n', at) + 1;
  return log.substr(start, log.find('\n', start) - start);
}

/// Builds are over when their call returns, so the callback runs just before that. It may release
/// the program and its context, so the caller holds them until it has reported the failure.
void conclude(const Ref<Program>& program, bool succeeded, cl_int failure, Notify notify,
              void* userData) {
  if (notify) notify(program->handle(), userData);
  if (succeeded) return;
  std::string log;
  for (const auto& device : program->devices())
    if (Program::Build build = program->lastBuild(*device); build.status == CL_BUILD_ERROR)
      log += build.log;
  fail(failure, "the build log has the details: {}", firstError(log));
}

Program::BinaryPointer openBinary(const unsigned char* bytes, size_t length, size_t index) {
  require(bytes && length, CL_INVALID_VALUE, "binaries[{}] is NULL or empty", index);
  try {
    return std::make_shared<binary::Binary>(
        std::string(reinterpret_cast<const char*>(bytes), length));
  } catch (const binary::InvalidBinary& error) {
    fail(CL_INVALID_BINARY, "binaries[{}] is not a valid program: {}", index, error.what());
  }
}

void writeBinarySizes(const Program& program, api::InfoWriter& out) {
  std::vector<size_t> sizes;
  for (const auto& device : program.devices()) {
    Program::BinaryPointer binary = program.lastBuild(*device).binary;
    sizes.push_back(binary ? binary->file().size() : 0);
  }
  out.writeList<size_t>(sizes);
}

/// The application gives a place for each binary, or null to skip it.
void writeBinaries(const Program& program, api::InfoWriter& out) {
  auto* places = static_cast<char**>(out.reserve(program.devices().size() * sizeof(char*)));
  for (size_t i = 0; places && i < program.devices().size(); ++i)
    if (auto binary = program.lastBuild(*program.devices()[i]).binary; binary && places[i])
      binary->file().copy(places[i], binary->file().size());
}

std::vector<std::string> kernelNames(const Program& program, KernelRole role) {
  const auto executable = program.anyExecutable();
  std::vector<std::string> names;
  for (const binary::KernelInfo& kernel : executable->binary->info().kernels)
    if (kernel.role == role) names.push_back(kernel.name);
  return names;
}

cl_program_binary_type binaryType(const binary::Binary* binary) {
  if (!binary) return CL_PROGRAM_BINARY_TYPE_NONE;
  switch (binary->info().kind) {
  case binary::ProgramKind::Object: return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  case binary::ProgramKind::Library: return CL_PROGRAM_BINARY_TYPE_LIBRARY;
  default: return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  }
}

} // namespace

cl_program clCreateProgramWithSource(cl_context contextHandle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    require(count && strings, CL_INVALID_VALUE, "count is 0 or strings is NULL");
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i], CL_INVALID_VALUE, "strings[{}] is NULL", i);
      source.append(strings[i], lengths && lengths[i] ? lengths[i] : std::strlen(strings[i]));
      // Many applications count the terminator.
      source.erase(source.find_last_not_of('\0') + 1);
    }
    return makeRef<Program>(context, std::move(source));
  });
}

cl_program clCreateProgramWithBinary(cl_context contextHandle, cl_uint deviceCount,
                                     const cl_device_id* deviceList, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binaryStatus,
                                     cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    auto devices = devicesIn(deviceCount, deviceList, context);
    require(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is NULL");

    std::vector<Program::BinaryPointer> opened;
    std::optional<Error> firstFailure;
    for (cl_uint i = 0; i < deviceCount; ++i) {
      cl_int status = CL_SUCCESS;
      try {
        opened.push_back(openBinary(binaries[i], lengths[i], i));
      } catch (const Error& error) {
        status = error.code();
        if (!firstFailure) firstFailure = error;
      }
      if (binaryStatus) binaryStatus[i] = status;
    }
    if (firstFailure) throw *firstFailure;
    return makeRef<Program>(context, std::move(devices), std::move(opened));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context contextHandle, cl_uint deviceCount,
                                             const cl_device_id* deviceList, const char*,
                                             cl_int* errorCode) {
  return api::create(errorCode, [&]() -> Ref<Program> {
    devicesIn(deviceCount, deviceList, api::get(contextHandle));
    fail(CL_INVALID_VALUE, "no device has built-in kernels");
  });
}

cl_program clCreateProgramWithIL(cl_context contextHandle, const void* il, size_t length,
                                 cl_int* errorCode) {
  return api::create(errorCode, [&] {
    core::Context& context = api::get(contextHandle);
    requireSpirvTranslator();
    require(il && length, CL_INVALID_VALUE, "il is NULL or length is 0");
    return makeRef<Program>(context, builder::Spirv({static_cast<const char*>(il), length}));
  });
}

cl_int clRetainProgram(cl_program program) { return api::retain(program); }

cl_int clReleaseProgram(cl_program program) { return api::release(program); }

cl_int clSetProgramReleaseCallback(cl_program program, Notify, void*) {
  return api::call([&] {
    api::get(program);
    fail(CL_INVALID_OPERATION, "a program has no callback for after its destructors");
  });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size,
                                          const void* value) {
  return api::call([&] {
    Program& program = api::get(handle);
    requireSpirvTranslator();
    program.setSpecializationConstant(id, {static_cast<const std::byte*>(value), value ? size : 0});
  });
}

cl_int clBuildProgram(cl_program programHandle, cl_uint deviceCount, const cl_device_id* deviceList,
                      const char* options, Notify notify, void* userData) {
  Ref<Program> program;
  return api::call([&] {
    program = api::get(programHandle);
    auto devices = devicesIn(deviceCount, deviceList, program->context(), program->devices());
    checkCallback(notify, userData);
    bool succeeded = program->build(devices, textOf(options));
    conclude(program, succeeded, CL_BUILD_PROGRAM_FAILURE, notify, userData);
  });
}

cl_int clCompileProgram(cl_program programHandle, cl_uint deviceCount,
                        const cl_device_id* deviceList, const char* options, cl_uint headerCount,
                        const cl_program* headerList, const char** headerNames, Notify notify,
                        void* userData) {
  Ref<Program> program;
  return api::call([&] {
    program = api::get(programHandle);
    auto devices = devicesIn(deviceCount, deviceList, program->context(), program->devices());
    const auto headers = program->source() ? readHeaders(headerCount, headerList, headerNames)
                                           : std::vector<binary::Header>();
    checkCallback(notify, userData);
    bool succeeded = program->compile(devices, textOf(options), headers);
    conclude(program, succeeded, CL_COMPILE_PROGRAM_FAILURE, notify, userData);
  });
}

cl_program clLinkProgram(cl_context contextHandle, cl_uint deviceCount,
                         const cl_device_id* deviceList, const char* options, cl_uint inputCount,
                         const cl_program* inputList, Notify notify, void* userData,
                         cl_int* errorCode) {
  // A link that fails still returns its program, which holds the log.
  cl_program handle = nullptr;
  Ref<Program> program;
  cl_int code = api::call([&] {
    core::Context& context = api::get(contextHandle);
    auto devices = devicesIn(deviceCount, deviceList, context, context.devices());
    require(inputCount && inputList, CL_INVALID_VALUE, "there are no input_programs");
    std::vector<Program*> inputs;
    for (cl_program input : std::span(inputList, inputCount)) inputs.push_back(&api::get(input));
    checkCallback(notify, userData);

    program = makeRef<Program>(context, std::move(devices));
    bool succeeded = program->link(inputs, textOf(options));
    handle = api::publish(program);
    conclude(program, succeeded, CL_LINK_PROGRAM_FAILURE, notify, userData);
  });
  if (errorCode) *errorCode = code;
  return handle;
}

// The compiler is a process that ends with each build, so there is nothing to unload.
cl_int clUnloadCompiler() { return CL_SUCCESS; }

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return api::call([&] { api::get(platform); });
}

cl_int clGetProgramInfo(cl_program programHandle, cl_program_info name, size_t capacity,
                        void* value, size_t* sizeResult) {
  return api::call([&] {
    const Program& program = api::get(programHandle);
    api::InfoWriter out(capacity, value, sizeResult);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return out.write<cl_uint>(program.referenceCount());
    case CL_PROGRAM_CONTEXT: return out.write<cl_context>(program.context().handle());
    case CL_PROGRAM_NUM_DEVICES: return out.write<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES: return out.writeHandles(program.devices());
    case CL_PROGRAM_SOURCE: return out.write(program.source().value_or(""));
    case CL_PROGRAM_IL: return out.writeList<char>(program.spirv());
    case CL_PROGRAM_BINARY_SIZES: return writeBinarySizes(program, out);
    case CL_PROGRAM_BINARIES: return writeBinaries(program, out);
    case CL_PROGRAM_NUM_KERNELS:
      return out.write<size_t>(kernelNames(program, KernelRole::Kernel).size());
    case CL_PROGRAM_KERNEL_NAMES:
      return out.write(join(kernelNames(program, KernelRole::Kernel), ";"));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
      return out.write<cl_bool>(!kernelNames(program, KernelRole::Initializer).empty());
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return out.write<cl_bool>(!kernelNames(program, KernelRole::Finalizer).empty());
    default: out.unknown(name);
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program programHandle, cl_device_id device,
                             cl_program_build_info name, size_t capacity, void* value,
                             size_t* sizeResult) {
  return api::call([&] {
    const Program& program = api::get(programHandle);
    Program::Build build = program.lastBuild(api::get(device));
    api::InfoWriter out(capacity, value, sizeResult);
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return out.write<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return out.write(build.options);
    case CL_PROGRAM_BUILD_LOG: return out.write(build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return out.write<cl_program_binary_type>(binaryType(build.binary.get()));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return out.write<size_t>(build.binary ? build.binary->info().globalVariableSize : 0);
    default: out.unknown(name);
    }
  });
}

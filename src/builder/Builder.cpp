#include "builder/Builder.h"

#include "binary/Codeless.h"
#include "binary/Encoding.h"
#include "builder/CompilerProcess.h"
#include "builder/Origins.h"
#include "cruller/Launch.h"
#include "debug/SavedFiles.h"
#include "support/Cache.h"
#include "support/Log.h"
#include "support/Trace.h"

#include <chrono>

namespace cruller::builder {
namespace {

using binary::Binary;
using binary::BuildOptions;
using binary::CompileRequest;
using binary::CompileResult;

std::optional<CompileResult> findCached(const std::string& name) {
  std::optional<std::string> entry = cache::read(name);
  auto result = entry ? binary::decode<CompileResult>(*entry) : std::nullopt;
  if (!result) return std::nullopt;
  // Which headers a program includes is known only after a build, so they are not in the key.
  auto changed = std::ranges::find_if_not(result->dependencies, holds);
  if (changed != result->dependencies.end()) {
    CRULLER_LOG(Info, Cache, "{} is stale: {} has changed", name, changed->path);
    return std::nullopt;
  }
  CRULLER_LOG(Info, Cache, "hit for {}", name);
  return result;
}

CompileResult compile(const CompileRequest& request) {
  std::string encoded = binary::encode(request);
  std::string name =
      "programs/" + binary::hashOf(binary::hashOf(encoded) + stampOf(compilerPath()) + ' ' +
                                   binary::hostSignature());
  if (auto cached = findCached(name)) return std::move(*cached);
  cache::Lock lock(name);
  if (auto cached = findCached(name)) return std::move(*cached);
  CRULLER_LOG(Info, Cache, "miss for {}", name);

  trace::Scope scope("build", "compile (not in the cache)");
  auto start = std::chrono::steady_clock::now();
  CompileResult result = runCompiler(encoded);
  std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  CRULLER_LOG(Info, Build, "compiled in {:.1f} ms, with options '{}'", time.count(),
              request.options);
  if (!result.binary.empty() && result.reproducible) cache::write(name, binary::encode(result));
  return result;
}

void logRemarks(const Binary& binary) {
  for (const binary::KernelInfo& kernel : binary.info().kernels)
    for (const binary::KernelVersion& version : kernel.versions)
      for (const std::string& remark : version.remarks)
        CRULLER_LOG(Info, Build, "{}: {}", kernel.name, remark);
}

bool isReadyFor(const binary::ProgramInfo& info, const binary::Target& target) {
  return info.kind == binary::ProgramKind::Executable && info.launchVersion == abi::launchVersion &&
         binary::runsOn(info.target, target);
}

/// Repeats with -debug the steps that made a binary. Null if no source of it is remembered.
std::shared_ptr<const Binary> rebuildForDebugging(const Binary& binary,
                                                  const binary::DeviceProfile& device,
                                                  bool inDebugContext) {
  std::optional<CompileRequest> request = recallOrigin(binary);
  if (!request) return nullptr;
  bool hasSource = request->source || request->spirv;
  for (std::string& input : request->inputs) {
    if (auto rebuilt = rebuildForDebugging(Binary(input), device, inDebugContext)) {
      input = rebuilt->file();
      hasSource = true;
    }
  }
  if (!hasSource) return nullptr;
  request->device.target = device.target;
  // The user's file may have been edited since.
  request->location = {};
  request->options = withDebug(request->options, request->step);
  return build(std::move(*request), inDebugContext).binary;
}

std::shared_ptr<const Binary> debuggable(std::shared_ptr<const Binary> binary,
                                         const binary::DeviceProfile& device, bool inDebugContext) {
  if (auto rebuilt = rebuildForDebugging(*binary, device, inDebugContext)) return rebuilt;
  if (!binary->info().debug) debug::noteMissingSource();
  return binary;
}

} // namespace

std::string withDebug(const std::string& options, binary::BuildStep step) {
  if (BuildOptions::parse(options, step).debug) return options;
  // After a backslash, a space would join the last word.
  return options + (options.empty() ? "" : options.ends_with('\\') ? "\t" : " ") + "-debug";
}

Outcome build(CompileRequest request, bool inDebugContext) {
  BuildOptions options = BuildOptions::parse(request.options, request.step);
  bool savesSource = options.debug && request.source;
  if (savesSource && request.location.userFile.empty())
    request.location = debug::locateSource(*request.source, request.headers, inDebugContext);
  // Debug information names headers by their whole paths.
  if ((options.debug || options.lineTables) && request.source && request.workingDirectory.empty())
    request.workingDirectory = workingDirectory();

  CompileResult result = compile(request);
  if (result.binary.empty()) return {nullptr, std::move(result.log)};
  auto binary = std::make_shared<const Binary>(std::move(result.binary));
  rememberOrigin(*binary, request, result.dependencies);
  logRemarks(*binary);
  if (savesSource)
    debug::saveSource(request.location, binary->info().sourcePath, *request.source,
                      request.headers);
  return {std::move(binary), std::move(result.log)};
}

Outcome link(CompileRequest request, bool inDebugContext) {
  if (BuildOptions::parse(request.options, request.step).debug) {
    for (std::string& file : request.inputs) {
      auto input = std::make_shared<const Binary>(file);
      if (!input->info().debug) file = debuggable(input, request.device, inDebugContext)->file();
    }
  }
  return build(std::move(request), inDebugContext);
}

Outcome buildFrom(std::shared_ptr<const Binary> binary, CompileRequest request,
                  bool inDebugContext) {
  if (BuildOptions::parse(request.options).debug)
    binary =
        debuggable(std::move(binary), request.checked ? codeless(request.device) : request.device,
                   inDebugContext);
  if (!request.checked && isReadyFor(binary->info(), request.device.target))
    return {std::move(binary)};

  CRULLER_LOG(Info, Build, "building binary {} from its bitcode", binary->checksum());
  request.options = binary->info().debug ? "-debug" : "";
  request.inputs = {binary->file()};
  return build(std::move(request), inDebugContext);
}

} // namespace cruller::builder

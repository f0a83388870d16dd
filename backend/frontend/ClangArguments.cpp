#include "frontend/ClangArguments.h"

#include "frontend/SourceFiles.h"

#include <algorithm>

namespace cruller::frontend {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments& arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

void addLanguage(Arguments& arguments, const binary::DeviceProfile& device,
                 const binary::BuildOptions& options) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string& extension : device.extensions) extensions += ",+" + extension;
  add(arguments, {"-triple", "spir64-unknown-unknown", "-x", options.isCxx() ? "clcpp" : "cl",
                  "-cl-std=" + options.standard, extensions, "-fdeclare-opencl-builtins",
                  "-cl-kernel-arg-info"});

  // Without __cxa_atexit, each destructor gets a stub that names its object: see ClangFaults.h. And
  // work-items in the lanes of one vector cannot wait for each other to construct a static one.
  if (options.isCxx()) add(arguments, {"-fno-use-cxa-atexit", "-fno-threadsafe-statics"});

  // SPIR is only our way of staying neutral: programs must not take their SPIR paths.
  add(arguments, {"-U__SPIR", "-U__SPIR__", "-U__SPIR64", "-U__SPIR64__"});
  add(arguments, {"-D__OPENCL_VERSION__=300", "-D__CRULLER__=1"});
  // Clang defines only the extensions that it has heard of, and no feature in OpenCL C 1.x, though
  // those of the dot products belong to their extension.
  for (const std::string& extension : device.extensions)
    if (extension.starts_with("cl_") || extension.starts_with("__opencl_c_integer_dot_product"))
      arguments.push_back("-D" + extension + "=1");
  if (options.uniformWorkGroupSize) arguments.emplace_back("-foffload-uniform-block");
}

void addPreprocessor(Arguments& arguments, const binary::BuildOptions& options) {
  add(arguments, {"-nostdsysteminc", "-nobuiltininc", "-include", baseHeaderPath.str(),
                  "-fmacro-prefix-map=" + programDirectory.str() + "="});
  arguments.insert(arguments.end(), options.macros.begin(), options.macros.end());
  // Embedded headers come first, as the specification asks. Other drivers search the working
  // directory too, and programs count on it.
  add(arguments, {"-I", programDirectory.drop_back().str()});
  for (const std::string& directory : options.includeDirectories) add(arguments, {"-I", directory});
  add(arguments, {"-I", "."});
}

void addMath(Arguments& arguments, const binary::BuildOptions& options) {
  const std::pair<bool, const char*> flags[] = {
      {options.singlePrecisionConstant, "-cl-single-precision-constant"},
      {options.correctlyRoundedDivideSqrt, "-cl-fp32-correctly-rounded-divide-sqrt"},
      {options.madEnable, "-cl-mad-enable"},
      {options.noSignedZeros, "-cl-no-signed-zeros"},
      {options.unsafeMathOptimizations, "-cl-unsafe-math-optimizations"},
      {options.finiteMathOnly, "-cl-finite-math-only"},
      {options.fastRelaxedMath, "-cl-fast-relaxed-math"},
  };
  for (auto [wanted, flag] : flags)
    if (wanted) arguments.emplace_back(flag);
}

/// The level only shapes what Clang emits, such as the lifetimes of variables: no pass runs.
void addCodeGeneration(Arguments& arguments, const binary::CompileRequest& request,
                       const binary::BuildOptions& options) {
  if (options.debug) {
    // Strict DWARF 4 gives the language as C99. lldb shows no variable of a unit marked OpenCL.
    add(arguments, {"-O0", "-disable-O0-optnone", "-debug-info-kind=limited", "-gstrict-dwarf"});
  } else {
    // Kernels read one type through another freely, and GPU compilers let them.
    add(arguments, {"-O2", "-relaxed-aliasing"});
    if (options.lineTables || request.explain)
      arguments.emplace_back("-debug-info-kind=line-tables-only");
  }
  // A struct that is built in the place of the result would be no variable to the checker.
  if (request.checked && !options.isCxx()) arguments.emplace_back("-fno-elide-constructors");
  add(arguments, {"-dwarf-version=4", "-debugger-tuning=gdb", "-fdebug-compilation-dir=/",
                  "-main-file-name", mainFilePath.str()});
}

} // namespace

std::vector<std::string> clangArguments(const binary::CompileRequest& request,
                                        const binary::BuildOptions& options) {
  // A built-in has up to hundreds of overloads, each of which would get a note.
  Arguments arguments{"-disable-free", "-ferror-limit", "20", "-fshow-overloads=best"};
  addLanguage(arguments, request.device, options);
  addPreprocessor(arguments, options);
  addMath(arguments, options);
  addCodeGeneration(arguments, request, options);
  // Only recent Clangs refuse these, and kernels written for other drivers are full of them.
  if (std::ranges::count(options.warnings, "-Werror") == 0)
    add(arguments, {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion"});
  arguments.insert(arguments.end(), options.warnings.begin(), options.warnings.end());
  arguments.push_back(mainFilePath.str());
  return arguments;
}

} // namespace cruller::frontend

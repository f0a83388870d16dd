// What the driver asks of cruller-cc, and what comes back.
#pragma once

#include "binary/BuildOptions.h"
#include "binary/Target.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cruller::binary {

/// All that the compiler needs to know about a device.
struct DeviceProfile {
  Target target;
  /// The device's extensions and OpenCL C features: "cl_khr_fp64", "__opencl_c_images". Each
  /// becomes a macro, and the built-ins of no other are declared.
  std::vector<std::string> extensions;
};

/// With every extension and feature that the compiler implements.
DeviceProfile profileOf(Target target);

/// An embedded header of clCompileProgram.
struct Header {
  std::string name;
  std::string text;
};

/// The files that the debug information of a -debug build names. The compiler writes none.
struct SourceLocation {
  /// Embedded headers lie here under their names, and so does the source, as FIRST_KERNEL.cl.
  std::string directory;
  /// The user's own file, if the source is known to be one. It then takes that one's place.
  std::string userFile;
};

/// A program in SPIR-V.
struct SpirvModule {
  /// In the host's byte order, with its specialisation constants set.
  std::string words;
  /// The path of Khronos's llvm-spirv.
  std::string translator;
  /// Changes whenever that is replaced.
  std::string translatorStamp;
};

struct CompileRequest {
  DeviceProfile device;
  BuildStep step = BuildStep::Build;
  std::string options;

  /// OpenCL C or C++. Without this or `spirv`, the program is the bitcode of `inputs`.
  std::optional<std::string> source;
  std::optional<SpirvModule> spirv;
  std::vector<Header> headers;
  SourceLocation location;
  /// Where relative paths start, if not in the compiler's own working directory.
  std::string workingDirectory;
  /// Whole program binaries, for any target.
  std::vector<std::string> inputs;

  /// The code must suit any arguments: no kernel version may need distinct buffers or textures.
  bool general = false;
  /// The checked form, in place of the others.
  bool checked = false;
  /// Remarks name source lines.
  bool explain = false;
};

/// A file that the preprocessor looked for. A result holds for as long as all of these do.
struct Dependency {
  /// Relative only where the search path was, and the request names no working directory.
  std::string path;
  /// hashOf its content. Empty if there was no such file.
  std::string hash;
};

struct CompileResult {
  /// Empty if the build failed.
  std::string binary;
  std::string log;
  std::vector<Dependency> dependencies;
  /// False where the source read the clock, through __TIME__ and the like.
  bool reproducible = true;
};

/// How a binary came to be, as the user's cache remembers it.
struct Origin {
  CompileRequest request;
  std::vector<Dependency> dependencies;
};

} // namespace cruller::binary

#include "frontend/DebugFileNames.h"

#include "frontend/SourceFiles.h"
#include "passes/Kernels.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

std::string sourcePath(Module& module, const binary::SourceLocation& location) {
  if (!location.userFile.empty()) return location.userFile;
  std::vector<Function*> kernels = passes::kernelsOf(module);
  SmallString<128> path(location.directory);
  sys::path::append(path, (kernels.empty() ? "program" : kernels.front()->getName()) + ".cl");
  return std::string(path);
}

SetVector<DIFile*> filesOf(Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  SetVector<DIFile*> files;
  auto collect = [&](auto nodes) {
    for (auto* node : nodes)
      if (DIFile* file = node->getFile()) files.insert(file);
  };
  collect(finder.compile_units());
  collect(finder.subprograms());
  collect(finder.scopes());
  collect(finder.types());
  collect(map_range(finder.global_variables(), [](auto* e) { return e->getVariable(); }));
  return files;
}

} // namespace

std::string nameDebugFiles(Module& module, const binary::CompileRequest& request) {
  const binary::SourceLocation& location = request.location;
  std::string source = sourcePath(module, location);
  for (DIFile* file : filesOf(module)) {
    SmallString<128> path(file->getFilename());
    if (sys::path::filename(path) == sys::path::filename(mainFilePath)) {
      path = source;
    } else if (!sys::path::replace_path_prefix(path, programDirectory, location.directory + "/")) {
      path = resolve(path, request);
    }
    LLVMContext& context = module.getContext();
    constexpr unsigned nameOperand = 0, directoryOperand = 1;
    // Where this makes two files equal, the node turns distinct and stays valid.
    file->replaceOperandWith(nameOperand, MDString::get(context, path));
    file->replaceOperandWith(directoryOperand, nullptr);
  }
  return source;
}

} // namespace cruller::frontend

// The file system that Clang sees: the request's own files in memory, and beside them the real one,
// of which every look is recorded for the cache.
#pragma once

#include "binary/Request.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringRef.h>

namespace llvm::vfs {
class FileSystem;
}

namespace cruller::frontend {

/// Holds the source and the embedded headers. Messages show their names without it.
inline constexpr llvm::StringLiteral programDirectory = "/<program>/";
inline constexpr llvm::StringLiteral mainFilePath = "/<program>/<source>";
inline constexpr llvm::StringLiteral baseHeaderPath = "/<program>/<opencl-c-base.h>";

/// The path as seen from the request's working directory.
std::string resolve(llvm::StringRef path, const binary::CompileRequest& request);

/// Fills in the result's dependencies as it is used.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFiles(const binary::CompileRequest& request,
                                                            binary::CompileResult& result);

} // namespace cruller::frontend

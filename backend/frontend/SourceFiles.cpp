#include "frontend/SourceFiles.h"

#include "binary/Binary.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace cruller::frontend {
namespace {

constexpr StringLiteral baseHeader = "#pragma clang system_header\n"
#include "BaseHeader.inc"
    ;

/// A file whose content has been read already.
class ReadFile : public vfs::File {
public:
  ReadFile(vfs::Status status, MemoryBufferRef content)
      : status_(std::move(status)), content_(content) {}

  ErrorOr<vfs::Status> status() override { return status_; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine&, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(content_);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  MemoryBufferRef content_;
};

/// Applications put their own lines before the text of a file, and Clang skips a byte order mark
/// only at the very start.
std::string withoutInnerByteOrderMarks(StringRef text) {
  return join(split(text, "\n\xEF\xBB\xBF"), "\n");
}

class SourceFiles : public vfs::ProxyFileSystem {
public:
  SourceFiles(const binary::CompileRequest& request, binary::CompileResult& result)
      : ProxyFileSystem(vfs::getRealFileSystem()), request_(request), result_(result) {
    embed(mainFilePath, withoutInnerByteOrderMarks(*request.source));
    embed(baseHeaderPath, baseHeader);
    // Of two headers with one name the first counts, here as in the specification.
    for (const binary::Header& header : request.headers)
      embed(sys::path::is_absolute(header.name) ? header.name
                                                : programDirectory.str() + header.name,
            header.text);
  }

  ErrorOr<vfs::Status> status(const Twine& name) override {
    const ErrorOr<vfs::Status>& status = lookUp(name).status;
    return status ? vfs::Status::copyWithNewName(*status, name) : status;
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine& name) override {
    const Entry& entry = lookUp(name);
    if (!entry.status) return entry.status.getError();
    if (!entry.content) return std::make_error_code(std::errc::is_a_directory);
    return std::make_unique<ReadFile>(*status(name), *entry.content);
  }

private:
  struct Entry {
    ErrorOr<vfs::Status> status;
    /// Null for a directory.
    std::unique_ptr<MemoryBuffer> content;
  };

  void embed(StringRef path, StringRef text) {
    embedded_.addFile(path, 0, MemoryBuffer::getMemBufferCopy(text, path));
  }

  /// Each path is read once, so that the recorded hash is that of what was compiled.
  const Entry& lookUp(const Twine& name) {
    std::string path = resolve(name.str(), request_);
    auto found = entries_.find(path);
    if (found == entries_.end())
      found = entries_.try_emplace(path, isEmbedded(path) ? readEmbedded(path) : read(path)).first;
    return found->second;
  }

  bool isEmbedded(StringRef path) {
    return path.starts_with(programDirectory) || (path.starts_with("/") && embedded_.exists(path));
  }

  Entry readEmbedded(StringRef path) {
    auto content = embedded_.getBufferForFile(path);
    return {embedded_.status(path), content ? std::move(*content) : nullptr};
  }

  Entry read(const std::string& path) {
    ErrorOr<vfs::Status> status = getUnderlyingFS().status(path);
    if (!status) {
      result_.dependencies.push_back({path, ""});
      return {status};
    }
    if (status->isDirectory()) return {status};
    // A device or a pipe might never end.
    if (!status->isRegularFile()) return refuse(std::make_error_code(std::errc::not_supported));

    auto content = getUnderlyingFS().getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (!content) return refuse(content.getError());
    result_.dependencies.push_back({path, binary::hashOf((*content)->getBuffer())});
    return {vfs::Status::copyWithNewSize(*status, (*content)->getBufferSize()),
            std::move(*content)};
  }

  /// No dependency can express "exists, but cannot be read".
  Entry refuse(std::error_code error) {
    result_.reproducible = false;
    return {error};
  }

  const binary::CompileRequest& request_;
  binary::CompileResult& result_;
  vfs::InMemoryFileSystem embedded_;
  StringMap<Entry> entries_;
};

} // namespace

std::string resolve(StringRef path, const binary::CompileRequest& request) {
  if (request.workingDirectory.empty() || sys::path::is_absolute(path)) return path.str();
  SmallString<128> resolved(request.workingDirectory);
  sys::path::append(resolved, path);
  sys::path::remove_dots(resolved);
  return std::string(resolved);
}

IntrusiveRefCntPtr<vfs::FileSystem> sourceFiles(const binary::CompileRequest& request,
                                                binary::CompileResult& result) {
  return makeIntrusiveRefCnt<SourceFiles>(request, result);
}

} // namespace cruller::frontend

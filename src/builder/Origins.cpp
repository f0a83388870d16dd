#include "builder/Origins.h"

#include "binary/Encoding.h"
#include "support/Cache.h"

#include <unistd.h>

namespace cruller::builder {
namespace {

namespace fs = std::filesystem;

std::string originName(const binary::Binary& binary) { return "origins/" + binary.checksum(); }

/// By content, since many programs share their headers.
std::string headerName(const binary::Dependency& header) { return "headers/" + header.hash; }

std::optional<std::string> readUnchanged(const binary::Dependency& header) {
  std::optional<std::string> text = readFile(header.path);
  return text && binary::hashOf(*text) == header.hash ? std::move(text) : std::nullopt;
}

} // namespace

bool holds(const binary::Dependency& dependency) {
  if (dependency.hash.empty()) return access(dependency.path.c_str(), F_OK) != 0;
  return readUnchanged(dependency).has_value();
}

std::string workingDirectory() {
  std::error_code ignored;
  return fs::current_path(ignored);
}

void rememberOrigin(const binary::Binary& binary, const binary::CompileRequest& request,
                    const std::vector<binary::Dependency>& dependencies) {
  if (!cache::isUsable()) return;
  for (const binary::Dependency& dependency : dependencies)
    if (!dependency.hash.empty() && !cache::touch(headerName(dependency)))
      if (auto text = readUnchanged(dependency)) cache::write(headerName(dependency), *text);
  if (cache::touch(originName(binary))) return;

  binary::Origin origin{request, dependencies};
  if (request.workingDirectory.empty()) origin.request.workingDirectory = workingDirectory();
  cache::write(originName(binary), binary::encode(origin));
}

std::optional<binary::CompileRequest> recallOrigin(const binary::Binary& binary) {
  auto origin = binary::decode<binary::Origin>(cache::read(originName(binary)).value_or(""));
  if (!origin) return std::nullopt;
  binary::CompileRequest& request = origin->request;
  for (binary::Dependency& dependency : origin->dependencies) {
    dependency.path = fs::path(request.workingDirectory) / dependency.path;
    if (holds(dependency)) continue;
    // A file that has appeared since cannot be hidden, and would make it another program.
    auto text = dependency.hash.empty() ? std::nullopt : cache::read(headerName(dependency));
    if (!text) return std::nullopt;
    request.headers.push_back({dependency.path, std::move(*text)});
  }
  return std::move(request);
}

} // namespace cruller::builder

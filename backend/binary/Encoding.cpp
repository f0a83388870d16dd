#include "binary/Encoding.h"

#include <nlohmann/json.hpp>

using nlohmann::json;

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

namespace cruller::binary {

// These names are the format: stored binaries hold them.

#define ENUMERATION(Type, ...)                                                                     \
  static constexpr auto namesOf##Type = std::to_array<std::string_view>({__VA_ARGS__});            \
  static void to_json(json& out, Type value) { out = namesOf##Type[static_cast<size_t>(value)]; }  \
  static void from_json(const json& in, Type& value) {                                             \
    auto found = std::ranges::find(namesOf##Type, in.get<std::string>());                          \
    if (found == namesOf##Type.end()) throw std::invalid_argument(#Type);                          \
    value = static_cast<Type>(found - namesOf##Type.begin());                                      \
  }

ENUMERATION(Architecture, "x86-64", "nvptx")
ENUMERATION(ArgumentKind, "value", "global", "constant", "local", "image", "sampler", "pipe",
            "queue")
ENUMERATION(ImageAccess, "none", "read_only", "write_only", "read_write")
ENUMERATION(Form, "fast", "plain", "checked")
ENUMERATION(KernelRole, "kernel", "block", "initializer", "finalizer")
ENUMERATION(ProgramKind, "object", "library", "executable")
ENUMERATION(BuildStep, "build", "compile", "link")

#define WRITE_FIELD(name) out[#name] = record.name;
#define READ_FIELD(name)                                                                           \
  if (auto field = in.find(#name); field != in.end()) field->get_to(record.name);
#define RECORD(Type, ...)                                                                          \
  static void to_json(json& out, const Type& record) {                                             \
    /* Indexing would make it one too, but leaves it broken if that allocation fails. */           \
    out = json::object();                                                                          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WRITE_FIELD, __VA_ARGS__))                            \
  }                                                                                                \
  static void from_json(const json& in, Type& record) {                                            \
    if (!in.is_object()) throw std::invalid_argument(#Type);                                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(READ_FIELD, __VA_ARGS__))                             \
  }

RECORD(Target, architecture, processor, features, tunedForHost)
RECORD(ArgumentInfo, name, typeName, baseTypeName, kind, access, isConst, isRestrict, isVolatile,
       offset, size, capturedAt)
RECORD(TextureUse, image, sampler, flags)
RECORD(Divisor, argument, isSigned)
RECORD(KernelVersion, form, symbol, scratchFixed, scratchPerItem, tile, ignoresGroups,
       needsDistinctBuffers, passedImages, textures, divisors, followsPointers, vectorised, remarks)
RECORD(KernelInfo, name, role, attributes, arguments, argumentBlockSize, requiredLocalSize,
       subGroupSize, uniformGroups, flushesDenormals, localMemorySize, privateMemorySize, prints,
       enqueues, versions)
RECORD(ProgramInfo, compiler, launchVersion, target, kind, debug, sourceHash, sourcePath, imports,
       printfFormats, globalVariableSize, kernels)

RECORD(DeviceProfile, target, extensions)
RECORD(Header, name, text)
RECORD(SourceLocation, directory, userFile)
RECORD(SpirvModule, words, translator, translatorStamp)
RECORD(CompileRequest, device, step, options, source, spirv, headers, location, workingDirectory,
       inputs, general, checked, explain)
RECORD(Dependency, path, hash)
RECORD(CompileResult, binary, log, dependencies, reproducible)
RECORD(Origin, request, dependencies)

namespace {

/// The library's parser recurses, so deep nesting in a damaged file would overflow the stack.
class BoundedParser : public nlohmann::detail::json_sax_dom_parser<json> {
public:
  using json_sax_dom_parser::json_sax_dom_parser;

  bool start_object(size_t size) { return enter() && json_sax_dom_parser::start_object(size); }
  bool start_array(size_t size) { return enter() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return leave() && json_sax_dom_parser::end_object(); }
  bool end_array() { return leave() && json_sax_dom_parser::end_array(); }

private:
  bool enter() { return ++depth_ <= 32; }
  bool leave() { return depth_-- > 0; }

  int depth_ = 0;
};

/// The library's destructor allocates unless the tree is empty, and would end the process if it
/// could not.
struct Tree {
  ~Tree() { dismantle(root); }

  static void dismantle(json& node) {
    if (!node.is_structured()) return;
    for (json& child : node) dismantle(child);
    node.clear();
  }

  json root;
};

} // namespace

template <typename Record>
std::string encode(const Record& record) {
  std::string bytes;
  Tree tree;
  to_json(tree.root, record);
  json::to_msgpack(tree.root, bytes);
  return bytes;
}

template <typename Record>
std::optional<Record> decode(std::string_view bytes) {
  try {
    Tree tree;
    BoundedParser parser(tree.root);
    if (json::sax_parse(bytes, &parser, json::input_format_t::msgpack))
      return tree.root.get<Record>();
  } catch (const json::exception&) {
  } catch (const std::invalid_argument&) {
  }
  return std::nullopt;
}

#define INSTANTIATE(Record)                                                                        \
  template std::string encode(const Record&);                                                      \
  template std::optional<Record> decode(std::string_view);

INSTANTIATE(ProgramInfo)
INSTANTIATE(CompileRequest)
INSTANTIATE(CompileResult)
INSTANTIATE(Origin)

std::string toJson(const ProgramInfo& info) {
  return json(info).dump(2, ' ', false, json::error_handler_t::replace);
}

} // namespace cruller::binary

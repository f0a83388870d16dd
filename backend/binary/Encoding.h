// The records of this folder as MessagePack maps. Readers skip keys that they do not know and give
// missing ones their defaults, which is how the format grows.
#pragma once

#include "binary/Metadata.h"
#include "binary/Request.h"

#include <optional>
#include <string>
#include <string_view>

namespace cruller::binary {

/// Defined for ProgramInfo, CompileRequest, CompileResult and Origin.
template <typename Record>
std::string encode(const Record& record);

/// Empty if the bytes are not such a record.
template <typename Record>
std::optional<Record> decode(std::string_view bytes);

/// The same content as indented JSON.
std::string toJson(const ProgramInfo& info);

} // namespace cruller::binary

// Tells the data of a type from its padding, by its debug information.
#pragma once

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <vector>

namespace cruller::checker {

/// Without typedefs and qualifiers.
const llvm::DIType* underlying(const llvm::DIType* type);

/// The same, and without the dimensions of an array.
const llvm::DIType* innermostElement(const llvm::DIType* type);

/// What a member with a name like `pad`, `_padding2` or `dummy` is taken for.
enum class NamedPadding { IsData, IsPadding };

/// For each byte of the type, 1 if it is data and 0 if not. In a union, data is what every member
/// has data in, since the one in use is unknown.
std::vector<uint8_t> dataBytes(const llvm::DIType* type, NamedPadding named);

} // namespace cruller::checker

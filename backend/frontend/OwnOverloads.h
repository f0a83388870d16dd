// Clang declares a built-in's overloads only where it finds nothing else of that name. So a
// program's `complex exp(complex)` would hide `exp(float)`, which it does not with a header.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace cruller::frontend {

/// Declares them beside the program's own, before it next uses the name.
std::unique_ptr<clang::ASTConsumer> createOverloadMerger();

} // namespace cruller::frontend

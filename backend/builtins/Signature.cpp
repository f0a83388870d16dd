#include "builtins/Signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace cruller::builtins {

StringRef nameOf(StringRef symbol) {
  if (symbol.starts_with("__")) return symbol;
  size_t length = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length)) return {};
  return symbol.take_front(length);
}

std::string scalarSignatureOf(StringRef symbol) {
  std::string text = demangle(symbol);
  if (text == symbol) return {};
  for (size_t at; (at = text.find(" vector[")) != std::string::npos;)
    text.erase(at, text.find(']', at) + 1 - at);
  if (text.starts_with("convert_")) std::erase_if(text, isDigit);
  return text;
}

} // namespace cruller::builtins

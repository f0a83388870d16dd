// Barriers, and the arrays that a work-group shares between them.
#include "Statements.h"

#include "Launch.h"

#include <fmt/core.h>

namespace differential {

using fmt::format;

void Statements::barrier(Scope& scope, const std::vector<Sharing>& next) {
  line("BARRIER;");
  scope.sharing = next;
}

void Statements::changeSharing(Scope& scope) {
  std::vector<Sharing> next = scope.sharing;
  for (Sharing& shared : next) {
    // What has just been written is worth reading.
    bool read = shared.mode != Sharing::Read && _dice.percent(70);
    int choice = _dice.between(0, shared.type == Uint ? 9 : 7);
    if (read) {
      shared.mode = Sharing::Read;
      shared.detail.clear();
    } else if (choice < 6) {
      shared.mode = Sharing::Own;
      shared.detail = _dice.pick({"lid", "lid", "lid + 1", "size - 1 - lid", "2 * lid + 1",
                                  "(lid + w) % size", "lid ^ 5", "(uchar)(lid + 250)"});
    } else if (choice < 8) {
      shared.mode = Sharing::Single;
      shared.detail = _dice.pick({"lid == 0", "lid == size - 1", "lid == w"});
    } else {
      shared.mode = Sharing::Atomic;
      shared.detail = _dice.pick({"add", "add", "max", "or", "xor"});
    }
  }
  barrier(scope, next);
  useShared(scope);
}

void Statements::useShared(const Scope& scope) {
  Sharing shared = _dice.pick(scope.sharing);
  Expressions any = anyExpressions(scope);
  std::string index =
      shared.mode == Sharing::Own ? shared.detail : any.indexWithin(0, sharedLength - 1);
  std::string element = format("{}[{}]", shared.array, index);
  std::string value = any.value(shared.type, 1);
  std::string read = format("{{ {} got = {}; hash = hash * 31 + {}; }}", shared.type.name(),
                            element, digest("got", shared.type));
  switch (shared.mode) {
  case Sharing::Own: return line(_dice.percent(25) ? read : format("{} = {};", element, value));
  case Sharing::Read: return line(read);
  case Sharing::Single: return line(format("if ({}) {} = {};", shared.detail, element, value));
  case Sharing::Atomic: return line(format("atomic_{}(&{}, {});", shared.detail, element, value));
  }
}

void Statements::reduceTree(Scope& scope) {
  constexpr const char* trees[] = {"for (uint s = size / 2; s > 0; s >>= 1) { if (lid < s) "
                                   "scratch[lid] += scratch[lid + s]; BARRIER; }",
                                   "for (int s = 1; s < size; s *= 2) { if (lid % (2 * s) == 0) "
                                   "scratch[lid] ^= scratch[lid + s]; BARRIER; }",
                                   "for (int s = 1; s < size; s <<= 1) { uint t = lid >= s ? "
                                   "scratch[lid - s] : 0; BARRIER; scratch[lid] += t; BARRIER; }"};
  line(format("BARRIER; scratch[lid] = {}; BARRIER; {} hash += scratch[{}]; BARRIER;",
              expressions(scope, false).value(Uint, 1), _dice.pick(trees),
              _dice.pick({"0", "lid"})));
}

} // namespace differential

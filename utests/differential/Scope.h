// What the code at one point of a random kernel may use, and what keeps it free of races.
#pragma once

#include "Type.h"

#include <cstdint>
#include <vector>

namespace differential {

/// An integer expression with known bounds, so that it can index memory without a mask.
struct Index {
  std::string text;
  int64_t low, high;
  /// The same for all work-items of a group.
  bool uniform = false;
};

/// Something that holds a value.
struct Place {
  /// With '#' for the subscript, if it is an array.
  std::string text;
  Type type;
  int length = 1;
  bool uniform = false;
  bool writable = true;
  /// Not in private memory.
  bool external = false;
};

/// How a work-group uses a shared array from one barrier to the next.
struct Sharing {
  enum Mode {
    Own,    ///< Each work-item reads and writes the one element `detail`.
    Read,   ///< All read anywhere.
    Single, ///< The one work-item for which `detail` holds writes anywhere.
    Atomic, ///< All apply the commutative operation `detail` anywhere.
  };

  std::string array;
  Type type;
  Mode mode = Read;
  std::string detail;

  bool operator==(const Sharing&) const = default;
};

/// A break, continue, goto or return.
struct Jump {
  std::string statement;
  /// Barriers may follow its target, so all work-items must jump together, and arrive with the
  /// shared arrays in this use.
  bool together = false;
  std::vector<Sharing> sharing;
};

struct Scope {
  std::vector<Place> places;
  std::vector<Index> indices;
  std::vector<std::string> records;
  std::vector<Jump> jumps;
  std::vector<Sharing> sharing;
  /// All work-items of the group reach this point together.
  bool converged = true;
  /// In a cycle with two ways in, nothing says which work-items of a sub-group are together.
  bool irreducible = false;
  /// How often a work-item can pass this point.
  int trips = 1;
  int depth = 0;
};

} // namespace differential

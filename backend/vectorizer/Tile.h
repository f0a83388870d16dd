// The block of work-items that one call of a vectorised function runs, and the machine it runs on.
#pragma once

namespace cruller::vectorizer {

struct VectorUnit {
  /// Of 32 bits each, in one register.
  unsigned lanes = 4;
  unsigned registers = 16;
  /// Loads and stores of 32- and 64-bit elements take a mask, and there is a gather.
  bool hasMaskedMoves = false;
  /// Masks have registers of their own and cost nothing, on any element; there is a scatter.
  bool hasMaskRegisters = false;

  unsigned bytes() const { return 4 * lanes; }
};

/// Each row holds neighbours in one dimension, in `chunks` vectors of `lanes` each. Rows are
/// neighbours in another dimension. Both hide latency, and rows also share loads.
struct Tile {
  unsigned lanes = 1;
  unsigned chunks = 1;
  unsigned rows = 1;

  unsigned width() const { return lanes * chunks; }
  unsigned size() const { return width() * rows; }
  /// Whether it consists of squares with this side, which may be 0.
  bool transposes(unsigned side) const { return side != 0 && rows >= side && lanes >= side; }
};

inline constexpr unsigned maxLanes = 32;
/// So that a row's mask fits in an integer register.
inline constexpr unsigned maxTileWidth = 64;
inline constexpr unsigned maxTileSize = 256;

/// The dimensions of the range along which a tile lies.
struct Orientation {
  unsigned lanes = 0;
  unsigned rows = 1;

  unsigned remaining() const { return 3 - lanes - rows; }
};

} // namespace cruller::vectorizer

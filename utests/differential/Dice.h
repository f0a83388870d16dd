// Seeded choices that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace differential {

class Dice {
public:
  explicit Dice(uint64_t seed) : _engine(seed) {}

  uint64_t bits() { return _engine(); }
  /// Both ends included.
  int between(int low, int high) { return low + int(bits() % (high - low + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class Items>
  auto pick(const Items& items) {
    return items[bits() % std::size(items)];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[bits() % items.size()];
  }

private:
  std::mt19937_64 _engine;
};

} // namespace differential

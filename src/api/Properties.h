#pragma once

#include "support/Error.h"

#include <vector>

namespace cruller::api {

/// Calls read(name, value) for each pair of a zero-terminated property list, which may be null, and
/// returns a copy with its terminator. `read` returns whether it knows the name; one that it does
/// not, or that comes twice, fails with `invalid`.
template <class Property, class Read>
std::vector<Property> readProperties(const Property* list, cl_int invalid, Read read) {
  if (!list) return {};
  size_t size = 0;
  for (; list[size] != 0; size += 2) {
    for (size_t earlier = 0; earlier < size; earlier += 2)
      require(list[earlier] != list[size], invalid, "the property {:#x} is given twice",
              list[size]);
    require(read(list[size], list[size + 1]), invalid, "the property {:#x} is not supported",
            list[size]);
  }
  return {list, list + size + 1};
}

} // namespace cruller::api

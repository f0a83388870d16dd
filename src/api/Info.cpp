#include "api/Info.h"

#include "support/Error.h"

#include <cstring>

namespace cruller::api {

void* InfoWriter::reserve(size_t size) {
  require(!value_ || capacity_ >= size, CL_INVALID_VALUE,
          "param_value_size is {}, but the answer takes {} bytes", capacity_, size);
  if (sizeResult_) *sizeResult_ = size;
  return value_;
}

void InfoWriter::writeBytes(const void* bytes, size_t size) {
  void* to = reserve(size);
  if (to && size != 0) std::memcpy(to, bytes, size);
}

void InfoWriter::write(std::string_view text) {
  if (auto* to = static_cast<char*>(reserve(text.size() + 1)))
    to[text.copy(to, text.size())] = '\0';
}

void InfoWriter::unknown(cl_uint name) {
  fail(CL_INVALID_VALUE, "param_name {:#x} is not a known query", name);
}

} // namespace cruller::api

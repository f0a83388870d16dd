// What the fuzzers share. Each is one file that defines fuzz(), and asserts what must hold.
#pragma once

#include <cassert>
#include <cstdint>
#include <string_view>

static void fuzz(std::string_view input);

// NOLINTNEXTLINE(misc-definitions-in-headers): each program has one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

// A SPIR-V module as the application gave it, and the values of its specialisation constants.
#pragma once

#include "binary/Request.h"

#include <cstdint>
#include <map>
#include <span>

namespace cruller::builder {

class Spirv {
public:
  /// Whether a file starts as a module does, in either byte order.
  static bool isModule(std::string_view bytes);

  /// Throws CL_INVALID_VALUE unless this is a well-formed module for OpenCL with 64-bit addresses.
  explicit Spirv(std::string bytes);

  const std::string& bytes() const { return bytes_; }

  /// Throws CL_INVALID_SPEC_ID, or CL_INVALID_VALUE for a value of the wrong size.
  void setConstant(uint32_t id, std::span<const std::byte> value);

  /// With the constants as they are now. Throws CL_INVALID_OPERATION if there is no translator.
  binary::SpirvModule specialised() const;

private:
  class Reader;

  struct Constant {
    /// Of its instruction, in words_.
    size_t position;
    size_t size;
  };

  std::string bytes_;
  /// In the host's byte order.
  std::vector<uint32_t> words_;
  std::multimap<uint32_t, Constant> constants_;
};

/// By the kernel's name.
using SubGroupCounts = std::map<std::string, size_t>;

/// Those that the mode SubgroupsPerWorkgroup gives, which the translator drops.
SubGroupCounts subGroupCountsOf(const binary::SpirvModule& specialised);

} // namespace cruller::builder

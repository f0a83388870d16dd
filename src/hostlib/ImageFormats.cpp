#include "hostlib/ImageFormats.h"

#include "hostlib/FloatEnvironment.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>
#include <vector>

namespace cruller::hostlib {
namespace {

using namespace abi;

constexpr std::string_view components = "rgba";
constexpr size_t alpha = 3;

struct ChannelType {
  cl_channel_type name;
  ChannelEncoding encoding;
  bool isSigned;
  uint32_t bits;
};

constexpr ChannelType channelTypes[] = {
    {CL_UNORM_INT8, ChannelNormalized, false, 8},   {CL_UNORM_INT16, ChannelNormalized, false, 16},
    {CL_SNORM_INT8, ChannelNormalized, true, 8},    {CL_SNORM_INT16, ChannelNormalized, true, 16},
    {CL_UNSIGNED_INT8, ChannelInteger, false, 8},   {CL_UNSIGNED_INT16, ChannelInteger, false, 16},
    {CL_UNSIGNED_INT32, ChannelInteger, false, 32}, {CL_SIGNED_INT8, ChannelInteger, true, 8},
    {CL_SIGNED_INT16, ChannelInteger, true, 16},    {CL_SIGNED_INT32, ChannelInteger, true, 32},
    {CL_HALF_FLOAT, ChannelHalf, false, 16},        {CL_FLOAT, ChannelFloat, false, 32},
};

constexpr bool anyType(const ChannelType&) { return true; }
constexpr bool byteType(const ChannelType& type) { return type.bits == 8; }
constexpr bool realType(const ChannelType& type) { return type.encoding != ChannelInteger; }
constexpr bool srgbType(const ChannelType& type) { return type.name == CL_UNORM_INT8; }
constexpr bool depthType(const ChannelType& type) {
  return type.name == CL_UNORM_INT16 || type.name == CL_FLOAT;
}

struct ChannelOrder {
  cl_channel_order name;
  /// The components that memory holds, from the lowest address.
  std::string_view stored;
  /// Those that read as red does.
  std::string_view repeated;
  bool (*allows)(const ChannelType&);
};

constexpr ChannelOrder channelOrders[] = {
    {CL_RGBA, "rgba", "", anyType},      {CL_R, "r", "", anyType},
    {CL_RG, "rg", "", anyType},          {CL_A, "a", "", anyType},
    {CL_BGRA, "bgra", "", byteType},     {CL_ARGB, "argb", "", byteType},
    {CL_ABGR, "abgr", "", byteType},     {CL_INTENSITY, "r", "gba", realType},
    {CL_LUMINANCE, "r", "gb", realType}, {CL_DEPTH, "r", "", depthType},
    {CL_sRGBA, "rgba", "", srgbType},    {CL_sBGRA, "bgra", "", srgbType},
};

/// CL_RGB in one word, with blue in the lowest bits.
struct PackedType {
  cl_channel_type name;
  uint32_t size;
  uint32_t blueGreenRedBits[3];
};

constexpr PackedType packedTypes[] = {
    {CL_UNORM_SHORT_565, 2, {5, 6, 5}},
    {CL_UNORM_SHORT_555, 2, {5, 5, 5}},
    {CL_UNORM_INT_101010, 4, {10, 10, 10}},
};

constexpr void place(PixelFormat& format, size_t component, uint32_t shift, uint32_t bits,
                     bool isSigned) {
  uint32_t mask = UINT32_MAX >> (32 - bits);
  format.shift[component] = shift;
  format.mask[component] = format.writeMask[component] = mask;
  format.signBit[component] = isSigned ? 1u << (bits - 1) : 0;
  format.unit[component] = static_cast<float>(mask >> isSigned);
  format.scale[component] = 1 / format.unit[component];
}

constexpr PixelLayout layoutOf(const ChannelOrder& order, const ChannelType& type) {
  if (order.name == CL_RGBA && type.bits == 32) return LayoutFourWords;
  if (order.name == CL_RGBA && type.bits == 8 && !type.isSigned) return LayoutFourBytes;
  return order.stored == "r" && order.repeated.empty() && type.bits == 32 ? LayoutOneWord
                                                                          : LayoutOther;
}

constexpr uint32_t floatOne = std::bit_cast<uint32_t>(1.0f);

constexpr PixelFormat describe(const ChannelOrder& order, const ChannelType& type) {
  PixelFormat format{};
  format.order = order.name;
  format.type = type.name;
  format.size = order.stored.size() * type.bits / 8;
  format.encoding = type.encoding;
  format.layout = layoutOf(order, type);
  for (size_t i = 0; i < order.stored.size(); ++i)
    place(format, components.find(order.stored[i]), i * type.bits, type.bits, type.isSigned);
  for (char name : order.repeated) {
    place(format, components.find(name), 0, type.bits, type.isSigned);
    format.writeMask[components.find(name)] = 0;
  }
  if (!format.mask[alpha]) format.missingAlpha = type.encoding == ChannelInteger ? 1 : floatOne;
  return format;
}

constexpr PixelFormat describe(const PackedType& type) {
  PixelFormat format{.missingAlpha = floatOne,
                     .encoding = ChannelNormalized,
                     .layout = LayoutOther,
                     .size = type.size,
                     .order = CL_RGB,
                     .type = type.name};
  uint32_t shift = 0;
  size_t component = components.find('b');
  for (uint32_t bits : type.blueGreenRedBits) {
    place(format, component--, shift, bits, false);
    shift += bits;
  }
  return format;
}

constexpr std::vector<PixelFormat> describeAll() {
  std::vector<PixelFormat> all;
  for (const ChannelOrder& order : channelOrders)
    for (const ChannelType& type : channelTypes)
      if (order.allows(type)) all.push_back(describe(order, type));
  for (const PackedType& type : packedTypes) all.push_back(describe(type));
  return all;
}

// Computed by the compiler, and so not in the application's rounding mode.
constexpr auto formats = [] {
  std::array<PixelFormat, describeAll().size()> table;
  std::ranges::copy(describeAll(), table.begin());
  return table;
}();

float toSrgb(float linear) {
  return linear > 0.0031308f ? 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f : 12.92f * linear;
}

uint32_t encodeComponent(const PixelFormat& format, size_t component, uint32_t bits) {
  int64_t lowest = -int64_t{format.signBit[component]};
  int64_t highest = format.mask[component] + lowest;
  float real = std::bit_cast<float>(bits);
  switch (format.encoding) {
  case ChannelFloat: return bits;
  case ChannelHalf: return cl_half_from_float(real, CL_HALF_RTE);
  case ChannelInteger:
    return std::clamp(lowest ? int64_t{static_cast<int32_t>(bits)} : bits, lowest, highest);
  default:
    if (std::isnan(real)) return 0;
    if (component != alpha && (format.order == CL_sRGBA || format.order == CL_sBGRA))
      real = toSrgb(real);
    float scaled = real * format.unit[component];
    return static_cast<int64_t>(std::clamp<float>(roundevenf(scaled), lowest, highest));
  }
}

} // namespace

std::span<const PixelFormat> pixelFormats() { return formats; }

const PixelFormat* findPixelFormat(uint32_t order, uint32_t type) {
  for (const PixelFormat& format : pixelFormats())
    if (format.order == order && format.type == type) return &format;
  return nullptr;
}

std::array<std::byte, 16> encodePixel(const PixelFormat& format, const void* color) {
  const DefaultFloatEnvironment environment;
  std::array<uint32_t, 4> given{};
  std::memcpy(given.data(), color, format.order == CL_DEPTH ? sizeof(float) : sizeof given);
  std::array<uint32_t, 4> words{};
  for (size_t i = 0; i < given.size(); ++i) {
    uint32_t bits = encodeComponent(format, i, given[i]) & format.writeMask[i];
    words[format.shift[i] / 32] |= bits << format.shift[i] % 32;
  }
  return std::bit_cast<std::array<std::byte, 16>>(words);
}

} // namespace cruller::hostlib

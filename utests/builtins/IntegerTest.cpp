// The integer functions against 128-bit arithmetic.
#include "Evaluate.h"

namespace cruller::test {
namespace {

using Wide = __int128;

template <class T>
class IntegerCheck {
  using Unsigned = std::make_unsigned_t<T>;
  using Limits = std::numeric_limits<T>;
  static constexpr int bits = 8 * sizeof(T);

  static Wide saturate(Wide x) { return std::clamp<Wide>(x, Limits::min(), Limits::max()); }

  /// The product of two ulongs overflows only the sign.
  static Wide product(Wide a, Wide b) { return static_cast<unsigned __int128>(a) * b; }

  static Wide saturatedSum(Wide a, Wide b, Wide c) {
    return std::is_unsigned_v<T> && product(a, b) >> bits ? Limits::max()
                                                          : saturate(product(a, b) + c);
  }

  /// Fields lie at `b` modulo one more than the width, and take a part of the rest that `c` gives.
  static int offset(Wide b) { return Unsigned(b) % (bits + 1); }
  static int count(Wide b, Wide c) { return Unsigned(c) % (bits + 1 - offset(b)); }
  static Wide field(Wide b, Wide c) { return ((Wide{1} << count(b, c)) - 1) << offset(b); }
  static Wide extracted(Wide a, Wide b, Wide c, bool isSigned) {
    const Wide value = (a & field(b, c)) >> offset(b), limit = Wide{1} << count(b, c);
    return isSigned && 2 * value >= limit ? value - limit : value;
  }
  static Wide reversed(Wide a) {
    Wide result = 0;
    for (int bit = 0; bit < bits; ++bit) result = result << 1 | (a >> bit & 1);
    return result;
  }

public:
  static void run(Session& session, unsigned width) {
#define IS(value)                                                                                  \
  [](Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] Wide c) -> Wide { return value; }
    std::vector<std::pair<std::string, Wide (*)(Wide, Wide, Wide)>> functions = {
        {"TO_A(abs(a))", IS(a < 0 ? -a : a)},
        {"TO_A(abs_diff(a, b))", IS(a < b ? b - a : a - b)},
        {"add_sat(a, b)", IS(saturate(a + b))},
        {"sub_sat(a, b)", IS(saturate(a - b))},
        {"hadd(a, b)", IS((a + b) >> 1)},
        {"rhadd(a, b)", IS((a + b + 1) >> 1)},
        {"min(a, b)", IS(std::min(a, b))},
        {"max(a, b)", IS(std::max(a, b))},
        {"clamp(a, (Element)2, (Element)100)", IS(std::clamp<Wide>(a, 2, 100))},
        {"clz(a)", IS(std::countl_zero(Unsigned(a)))},
        {"popcount(a)", IS(std::popcount(Unsigned(a)))},
        {"rotate(a, b)", IS(std::rotl(Unsigned(a), b & (bits - 1)))},
        {"mul_hi(a, b)", IS(product(a, b) >> bits)},
        {"mad_hi(a, b, c)", IS((product(a, b) >> bits) + c)},
        {"mad_sat(a, b, c)", IS(saturatedSum(a, b, c))},
        {"bitselect(a, b, c)", IS((a & ~c) | (b & c))},
        {"bit_reverse(a)", IS(reversed(a))},
        {"bitfield_insert(a, b, 3, 4)", IS((a & ~0x78) | (b << 3 & 0x78))}};
    if (width == 1) {
      const std::string unsignedName = typeName<Unsigned>(), limit = std::to_string(bits + 1);
      const std::string at = "(" + unsignedName + ")b % " + limit;
      const std::string place =
          ", " + at + ", (" + unsignedName + ")c % (" + limit + " - " + at + "))";
      functions.insert(functions.end(),
                       {{"bitfield_insert(a, (A)~a" + place,
                         IS((a & ~field(b, c)) | (Wide(Unsigned(~a)) << offset(b) & field(b, c)))},
                        {"bitfield_extract_signed(a" + place, IS(extracted(a, b, c, true))},
                        {"bitfield_extract_unsigned(a" + place, IS(extracted(a, b, c, false))}});
    }

    std::vector<T> a = samples<T>(0), b = samples<T>(1), c = samples<T>(2);
    std::vector<std::string> expressions;
    for (const auto& function : functions) expressions.push_back(function.first);
    auto results = evaluate<T>(session, expressions, width, a, b, c);
    for (size_t f = 0; f < expressions.size(); ++f)
      for (size_t i = 0; i < sampleCount; ++i)
        ASSERT_EQ(+results[f][i], +T(functions[f].second(a[i], b[i], c[i])))
            << expressions[f] << " of " << +a[i] << ", " << +b[i] << ", " << +c[i];
  }
};

DEVICE_SUITE(Integers);

TEST_P(Integers, Scalars) {
  forEach(IntegerTypes(), [&]<class T>(T) { IntegerCheck<T>::run(*this, 1); });
}

TEST_P(Integers, Vectors) {
  forEach(Types<int8_t, uint16_t, int64_t>(), [&]<class T>(T) { IntegerCheck<T>::run(*this, 4); });
}

TEST_P(Integers, DotProductsRespectSignsAndSaturate) {
  const std::vector<uint32_t> a = {0x80FF'0201}, b = {0x80FF'0403};
  auto results = evaluate<int64_t>(
      *this,
      {"dot(as_uchar4(a), as_uchar4(b))", "dot(as_char4(a), as_char4(b))",
       "dot_4x8packed_us_int(a, b)", "dot_4x8packed_su_int(a, 0x01010101)",
       "dot_acc_sat(as_uchar4(a), as_uchar4(b), UINT_MAX - 9)",
       "dot_acc_sat_4x8packed_us_int(a, b, INT_MIN + 9)", "dot_acc_sat_4x8packed_ss_int(a, b, 4)"},
      1, a, b);
  const std::vector<std::vector<int64_t>> expected = {
      {16384 + 65025 + 11}, {16384 + 1 + 11}, {-16384 - 255 + 11}, {-126}, {UINT32_MAX},
      {INT32_MIN},          {16400}};
  EXPECT_EQ(results, expected);
}

TEST_P(Integers, UpsampleAndMad24) {
  std::vector<int16_t> high = {-2, 0x1234};
  std::vector<uint16_t> low = {0xFFFE, 7};
  auto results = evaluate<int32_t>(
      *this, {"upsample(a, b)", "mad24(convert_int2(a), (int2)1000, convert_int2(b))"}, 2, high,
      low);
  EXPECT_EQ(results[0], (std::vector{-0x10002, 0x12340007}));
  EXPECT_EQ(results[1], (std::vector{-2000 + 0xFFFE, 0x1234 * 1000 + 7}));
}

} // namespace
} // namespace cruller::test

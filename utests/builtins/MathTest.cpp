// The math functions against long double, within the specification's bounds and with its results
// for zeros, infinities and NaN.
#include "Evaluate.h"

namespace cruller::test {
namespace {

constexpr Exact pi = std::numbers::pi_v<Exact>;

Exact sinpi(Exact x) {
  Exact r = std::remainder(x, 2.0L);
  if (std::abs(r) > 0.5) r = std::copysign(1.0L, r) - r;
  return r == 0 ? std::copysign(0.0L, x) : std::sin(pi * r);
}

Exact cospi(Exact x) { return std::sin(pi * (0.5L - std::abs(std::remainder(x, 2.0L)))); }

Exact powr(Exact x, Exact y) {
  bool undefined = x < 0 || std::isnan(y * std::log(x));
  return undefined ? NAN : std::pow(std::abs(x), y);
}

Exact rootn(Exact x, Exact n) {
  bool odd = std::fmod(n, 2) != 0;
  if (n == 0 || (x < 0 && !odd)) return NAN;
  return std::copysign(std::pow(std::abs(x), 1 / n), odd ? x : 1);
}

Exact fraction(Exact x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

Exact exponent(Exact x) { return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1; }

Exact lowQuotient(Exact x, Exact y) {
  if (std::isnan(std::remainder(x, y)) || std::isinf(y)) return 0;
  Exact low = std::fmod(x, 128 * y);
  return std::fmod(std::round((low - std::remainder(low, y)) / y), 128) + 0;
}

struct MathFunction {
  /// Of `a`, and of `b` or the integer `c`. `real` and `integer` receive a second result.
  std::string expression;
  Exact (*reference)(Exact a, Exact b);
  /// For float and double, and for half.
  Exact ulps, halfUlps;
};

#define EXACTLY(value) [](Exact a, [[maybe_unused]] Exact b) -> Exact { return value; }
#define UNARY(name) #name "(a)", EXACTLY(name##l(a))
#define BINARY(name) #name "(a, b)", EXACTLY(name##l(a, b))

const MathFunction functions[] = {
    {UNARY(acos), 4, 2},
    {UNARY(acosh), 4, 2},
    {UNARY(asin), 4, 2},
    {UNARY(asinh), 4, 2},
    {UNARY(atan), 5, 2},
    {UNARY(atanh), 5, 2},
    {UNARY(cbrt), 2, 2},
    {UNARY(ceil), 0, 0},
    {UNARY(cos), 4, 2},
    {UNARY(cosh), 4, 2},
    {UNARY(erf), 16, 4},
    {UNARY(erfc), 16, 4},
    {UNARY(exp), 3, 2},
    {UNARY(exp2), 3, 2},
    {UNARY(exp10), 3, 2},
    {UNARY(expm1), 3, 2},
    {UNARY(fabs), 0, 0},
    {UNARY(floor), 0, 0},
    {UNARY(log), 3, 2},
    {UNARY(log2), 3, 2},
    {UNARY(log10), 3, 2},
    {UNARY(log1p), 2, 2},
    {UNARY(logb), 0, 0},
    {UNARY(rint), 0, 0},
    {UNARY(round), 0, 0},
    {UNARY(sin), 4, 2},
    {UNARY(sinh), 4, 2},
    {UNARY(sqrt), 0.5, 0.5},
    {UNARY(tan), 5, 2},
    {UNARY(tanh), 5, 2},
    {UNARY(tgamma), 16, 4},
    {UNARY(trunc), 0, 0},
    {BINARY(atan2), 6, 2},
    {BINARY(copysign), 0, 0},
    {BINARY(fdim), 0.5, 0.5},
    {BINARY(fmod), 0, 0},
    {BINARY(hypot), 4, 2},
    {BINARY(pow), 16, 4},
    {BINARY(remainder), 0, 0},
    {"acospi(a)", EXACTLY(std::acos(a) / pi), 5, 2},
    {"asinpi(a)", EXACTLY(std::asin(a) / pi), 5, 2},
    {"atanpi(a)", EXACTLY(std::atan(a) / pi), 5, 2},
    {"atan2pi(a, b)", EXACTLY(std::atan2(a, b) / pi), 6, 2},
    {"sinpi(a)", EXACTLY(sinpi(a)), 4, 2},
    {"cospi(a)", EXACTLY(cospi(a)), 4, 2},
    {"tanpi(a)", EXACTLY(sinpi(a) / cospi(a)), 6, 2},
    {"rsqrt(a)", EXACTLY(1 / std::sqrt(a)), 2, 1},
    {"powr(a, b)", powr, 16, 4},
    {"pow(a, (A)3)", EXACTLY(a * a * a), 16, 4},
    {"pown(a, c)", EXACTLY(std::pow(a, b)), 16, 4},
    {"rootn(a, c)", rootn, 16, 4},
    {"ldexp(a, c)", EXACTLY(std::ldexp(a, std::clamp(b, -9000.0L, 9000.0L))), 0.5, 0.5},
    {"fma(a, b, -a)", EXACTLY(std::fma(a, b, -a)), 0.501, 0.5},
    // Either zero may be the result for two of them.
    {"fmin(a, b) + (A)0", EXACTLY(std::fmin(a, b) + 0), 0, 0},
    {"fmax(a, b) + (A)0", EXACTLY(std::fmax(a, b) + 0), 0, 0},
    {"maxmag(a, b) + (A)0", EXACTLY(fmaxmagl(a, b) + 0), 0, 0},
    {"minmag(a, b) + (A)0", EXACTLY(fminmagl(a, b) + 0), 0, 0},
    // The specification sets no bound, and none holds near the zeros below -2.
    {"lgamma(fmax(a, (A)-2))", EXACTLY(std::lgamma(std::fmax(a, -2))), 16, 2},
    {"sincos(a, &real)", EXACTLY(std::sin(a)), 4, 2},
    {"(sincos(a, &real), real)", EXACTLY(std::cos(a)), 4, 2},
    {"modf(a, &real)", EXACTLY(std::modf(a, &b)), 0, 0},
    {"(fract(a, &real), real)", EXACTLY(std::floor(a)), 0, 0},
    {"frexp(a, &integer)", EXACTLY(fraction(a)), 0, 0},
    {"(frexp(a, &integer), TO_A(integer))", EXACTLY(exponent(a)), 0, 0},
    {"(remquo(a, b, &integer), TO_A(integer))", lowQuotient, 0, 0},
    {"degrees(a)", EXACTLY(a * 180 / pi), 2, 2},
    {"radians(a)", EXACTLY(a * pi / 180), 2, 2},
    {"sign(a)",
     EXACTLY(std::isnan(a) ? 0
             : a == 0      ? a
                           : std::copysign(1.0L, a)),
     0, 0},
    {"step(a, b)", EXACTLY(b < a ? 0 : 1), 0, 0},
    {"clamp(a, (A)-1, (A)2)", EXACTLY(std::fmin(std::fmax(a, -1), 2)), 0, 0},
};

template <class T>
void check(Session& session, std::span<const MathFunction> chosen, unsigned width) {
  std::vector<T> a = samples<T>(0), b = samples<T>(1);
  std::vector<int32_t> c = samples<int32_t>(1);
  std::vector<std::string> expressions;
  for (const MathFunction& function : chosen) expressions.push_back(function.expression);
  auto results = evaluate<T>(session, expressions, width, a, b, c);

  const bool isGpu = session.device != findDevice("cpu");
  for (size_t f = 0; f < chosen.size(); ++f) {
    const MathFunction& function = chosen[f];
    bool takesInteger = function.expression.ends_with(", c)");
    for (size_t i = 0; i < sampleCount; ++i) {
      Exact x = a[i], y = takesInteger ? Exact(c[i]) : Exact(b[i]);
      Exact exact = function.reference(x, y);
      Exact error = errorInUlps(results[f][i], exact);
      // A GPU uses the 3 ulp that OpenCL allows a float's square root.
      if (isGpu && sizeof(T) == 4 && function.expression == "sqrt(a)" && error <= 3) continue;
      if (error <= (sizeof(T) == 2 ? function.halfUlps : function.ulps)) continue;
      ADD_FAILURE() << std::setprecision(21) << function.expression << " of " << x << " and " << y
                    << " is " << Exact(results[f][i]) << " and not " << exact;
      break;
    }
  }
}

DEVICE_SUITE(Math);

TEST_P(Math, ScalarsAreWithinBounds) {
  forEach(RealTypes(), [&]<class T>(T) { check<T>(*this, functions, 1); });
}

TEST_P(Math, VectorsAreWithinBounds) { check<float>(*this, functions, 3); }

TEST_P(Math, WellKnownValuesAreExact) {
  forEach(RealTypes(), [&]<class T>(T) {
    std::vector<std::string> ones = {
        "cos(a - a)",       "sin(acos(a - a))",          "exp(a - a)",
        "erfc(a - a)",      "log2(a * 8) - 2",           "log10(a * 1000) - 2",
        "cbrt(a * 27) - 2", "pow(a * 2, a * 10) - 1023", "pow(a * 10, a * 2) - 99",
        "tanh(a * 50)",     "tgamma(a * 6) - 119",       "hypot(a * 3, a * 4) - 4"};
    auto results = evaluate<T>(*this, ones, 1, std::vector<T>(1, T{1}));
    for (size_t i = 0; i < ones.size(); ++i) EXPECT_EQ(Exact(results[i][0]), 1) << ones[i];
  });
}

TEST_P(Math, NextafterAndFractStopOneStepShort) {
  forEach(RealTypes(), [&]<class T>(T) {
    Exact tiny = ulpAt<T>(0), belowOne = 1 - ulpAt<T>(0.5);
    std::vector<std::pair<std::string, Exact>> cases = {
        {"nextafter(a, (A)0)", belowOne},
        {"nextafter(-a, (A)-2)", -1 - ulpAt<T>(1)},
        {"nextafter((A)(a - a), (A)-1)", -tiny},
        {"nextafter((A)(a * INFINITY), a)", largest<T>()},
        {"fract(nextafter((A)(a - a), (A)-1), &real)", belowOne}};
    for (const auto& [expression, expected] : cases)
      EXPECT_EQ(Exact(evaluate<T>(*this, {expression}, 1, std::vector<T>(1, T{1}))[0][0]), expected)
          << expression;
  });
}

TEST_P(Math, ReducedPrecisionFunctionsAreCloseToTheFullOnes) {
#define NATIVE(name, argument, reference)                                                          \
  MathFunction{"native_" #name "(" argument ")", EXACTLY(reference), 64},                          \
      MathFunction{"half_" #name "(" argument ")", EXACTLY(reference), 64}
  const MathFunction reduced[] = {
      NATIVE(exp, "fmod(a, 30)", std::exp(std::fmod(a, 30))),
      NATIVE(exp2, "fmod(a, 120)", std::exp2(std::fmod(a, 120))),
      NATIVE(exp10, "fmod(a, 10)", exp10l(std::fmod(a, 10))),
      NATIVE(log, "a", std::log(a)),
      NATIVE(log2, "a", std::log2(a)),
      NATIVE(log10, "a", std::log10(a)),
      NATIVE(sin, "fmod(a, 65536)", std::sin(std::fmod(a, 65536))),
      NATIVE(cos, "fmod(a, 65536)", std::cos(std::fmod(a, 65536))),
      NATIVE(tan, "fmod(a, 65536)", std::tan(std::fmod(a, 65536))),
      NATIVE(powr, "fmod(a, 9), 0.25f", powr(std::fmod(a, 9), 0.25)),
      NATIVE(rsqrt, "isnormal(a) ? a : a * 0", 1 / std::sqrt(std::isnormal(float(a)) ? a : a * 0)),
      NATIVE(divide, "a, b", a / b)};
  // On a GPU the native ones are its own instructions, which are close only on a narrow range.
  std::vector<MathFunction> chosen(std::begin(reduced), std::end(reduced));
  if (GetParam() != "cpu")
    std::erase_if(chosen, [](const auto& f) { return f.expression.starts_with("native_"); });
  check<float>(*this, chosen, 1);
}

TEST_P(Math, NativeFunctionsAreCloseOnEverydayArguments) {
  const float x = 1.25F;
  const std::pair<std::string, float> cases[] = {{"exp(a)", std::exp(x)},
                                                 {"exp2(a)", std::exp2(x)},
                                                 {"exp10(a)", exp10f(x)},
                                                 {"log(a)", std::log(x)},
                                                 {"log2(a)", std::log2(x)},
                                                 {"log10(a)", std::log10(x)},
                                                 {"sin(a)", std::sin(x)},
                                                 {"cos(a)", std::cos(x)},
                                                 {"tan(a)", std::tan(x)},
                                                 {"sqrt(a)", std::sqrt(x)},
                                                 {"rsqrt(a)", 1 / std::sqrt(x)},
                                                 {"recip(a)", 1 / x},
                                                 {"powr(a, a + 1)", std::pow(x, x + 1)},
                                                 {"divide(a, a + 1)", x / (x + 1)}};
  std::vector<std::string> expressions;
  for (const auto& [call, expected] : cases) expressions.push_back("native_" + call);
  auto results = evaluate<float>(*this, expressions, 1, std::vector<float>(1, x));
  for (size_t i = 0; i < results.size(); ++i)
    EXPECT_NEAR(results[i][0], cases[i].second, 1e-4) << expressions[i];
}

} // namespace
} // namespace cruller::test

// Common functions, for each floating-point type T.
#include "Library.h"

// As the specification words them, which is also what x86's instructions do.
BUILTIN T min(T x, T y) { return y < x ? y : x; }
BUILTIN T max(T x, T y) { return x < y ? y : x; }

BUILTIN T clamp(T x, T low, T high) {
  return __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x, low), high);
}

BUILTIN T degrees(T x) { return x * (T)(180 / M_PI); }
BUILTIN T radians(T x) { return x * (T)(M_PI / 180); }
BUILTIN T mix(T x, T y, T a) { return MAD((T)(y - x), a, x); }
BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }

BUILTIN T smoothstep(T from, T to, T x) {
  T t = clamp((T)((x - from) / (to - from)), (T)0, (T)1);
  return t * t * MAD(t, (T)-2, (T)3);
}

BUILTIN T sign(T x) { return choose(x != x, 0, choose(x == 0, x, COPYSIGN((T)1, x))); }

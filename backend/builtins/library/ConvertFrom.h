// The conversions from FROM to T, for Convert.cl.

#if IS_REAL(T) && IS_REAL(FROM)

HELPER T convert(FROM x, enum Rounding rounding) {
#if BITS(T) >= BITS(FROM)
  return x;
#elif BITS(T) == 16 && BITS(FROM) == 64
  // Few processors do this in one step. Two round only once if the first keeps a sticky last bit.
  float near = x;
  double back = near;
  int odd = AS(int, near) - (ABS(back) > ABS(x)) | (back < x || back > x);
  return convert(AS(float, odd), rounding);
#else
  T nearest = x;
  FROM back = nearest;
  return redirect(nearest, ABS(back) > ABS(x), ABS(back) < ABS(x), rounding);
#endif
}

#elif IS_REAL(T)

HELPER T convert(FROM x, enum Rounding rounding) {
#if BITS(T) == 16
  // Every integer that a float would round is far beyond the largest half.
  return convert((float)x, rounding);
#elif BITS(T) > BITS(FROM)
  return x;
#else
  T nearest = x;
  bool overflows = nearest == (T)HIGHEST(FROM);
  FROM back = overflows ? HIGHEST(FROM) : (FROM)nearest;
  bool above = overflows || back > x, below = back < x;
  return redirect(nearest, x < 0 ? below : above, x < 0 ? above : below, rounding);
#endif
}

#elif IS_REAL(FROM) && BITS(FROM) == 16

HELPER T convert(half x, enum Rounding rounding) { return convert((float)x, rounding); }
HELPER T saturate(half x, enum Rounding rounding) { return saturate((float)x, rounding); }

#elif IS_REAL(FROM)

HELPER T convert(FROM x, enum Rounding rounding) {
  FROM whole = rounding == ToNearest        ? RINT(x)
               : rounding == TowardPositive ? CEIL(x)
               : rounding == TowardNegative ? FLOOR(x)
                                            : x;
  // Out of range, the narrow types wrap as they do on GPUs.
  return BITS(T) < 32 ? (T)(int)whole : (T)whole;
}

HELPER T saturate(FROM x, enum Rounding rounding) {
  FROM lowest = LOWEST(T), highest = (FROM)HIGHEST(T);
  FROM raised = x > lowest ? x : lowest;
#if BITS(T) < BITS(FROM)
  T result = convert(raised < highest ? raised : highest, rounding);
#else
  // `highest` has been rounded up, out of T's range.
  T result = x >= highest ? HIGHEST(T) : convert(raised, rounding);
#endif
  return IS_SIGNED(T) && x != x ? 0 : result;
}

#else

HELPER T convert(FROM x, enum Rounding rounding) { return x; }

HELPER T saturate(FROM x, enum Rounding rounding) {
  if ((long)LOWEST(FROM) < (long)LOWEST(T)) x = MAX(x, (FROM)LOWEST(T));
  if ((ulong)HIGHEST(FROM) > (ulong)HIGHEST(T)) x = MIN(x, (FROM)HIGHEST(T));
  return x;
}

#endif

#define CONVERSION(suffix, name, helper)                                                           \
  BUILTIN T CAT(name, suffix)(FROM x) { return helper(x, ROUNDING##suffix); }
EACH_ROUNDING(CONVERSION, CAT(convert_, T), convert)
#if !IS_REAL(T)
EACH_ROUNDING(CONVERSION, CAT3(convert_, T, _sat), saturate)
#endif

#undef FROM

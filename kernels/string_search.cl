// Counts the places where a pattern occurs in a text.
__kernel void string_search(__global const char* text, int length, __constant char* pattern,
                            int patternLength, __global int* matches) {
  int start = get_global_id(0);
  if (start > length - patternLength) return;
  for (int i = 0; i < patternLength; i++)
    if (text[start + i] != pattern[i]) return;
  atomic_inc(matches);
}

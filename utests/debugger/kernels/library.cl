#include "triple.h"

int offset(int value) {
  return triple(value) + 1; // offset
}

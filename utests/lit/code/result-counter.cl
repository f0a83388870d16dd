// A search that sets its counter back when the list is full waits for nobody, and is vectorised.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 %s | FileCheck %s

// CHECK: mul <8 x i32>
kernel void search(volatile global uint* count, global uint* found, uint wanted, int tries) {
  for (int i = 0; i < tries; i++) {
    uint guess = get_global_id(0) ^ i;
    if (guess * guess != wanted) continue;
    uint slot = atomic_inc(count);
    if (slot < 16)
      found[slot] = guess;
    else
      atomic_dec(count);
  }
}

// Threads that share a program's kernels leave one copy of its tables.
// RUN: cruller-cc --threads=2 %s -o %t
// RUN: llvm-nm %t | FileCheck %s --implicit-check-not=primes

// CHECK-DAG: T __cruller_fast_first
// CHECK-DAG: T __cruller_fast_second
// CHECK-DAG: r primes
constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void first(global float* out) { out[get_global_id(0)] = sin((float)primes[get_global_id(0)]); }
kernel void second(global float* out) { out[primes[get_global_id(0)]] = exp(out[0]); }

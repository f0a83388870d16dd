// Each instruction set gets vectors of its own width, and nothing that it lacks.
// RUN: cruller-cc -S --target=x86-64 %s | FileCheck %s --check-prefix=SSE --implicit-check-not=ymm
// RUN: cruller-cc -S --target=x86-64-v3 %s | FileCheck %s --check-prefix=AVX2 --implicit-check-not=zmm
// RUN: cruller-cc -S --target=x86-64-v4 %s | FileCheck %s --check-prefix=AVX512

// SSE: mulps
// AVX2-DAG: vfmadd{{.*}}ps {{.*}}%ymm
// AVX2-DAG: vmaskmovps
// AVX512-DAG: vfmadd{{.*}}ps {{.*}}%zmm
// AVX512-DAG: vmovups %zmm{{.*}} {%k
kernel void saxpy(global float* y, global const float* x, float a, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}

// Code that goes through generic pointers comes out like code that names its address spaces.
// RUN: cruller-cc --emit=fast --target=x86-64-v3 --options=-cl-std=CL3.0 %s \
// RUN:   | FileCheck %s --implicit-check-not="addrspace(4)" --implicit-check-not=atomicrmw

struct View {
  float* data;
  int step;
};

float at(const struct View* view, int i) { return view->data[i * view->step]; }
void count(atomic_int* counter) { atomic_fetch_add(counter, 1); }

// CHECK-LABEL: define {{.*}} @__cruller_fast_views(
// CHECK: load <8 x float>, ptr addrspace(1)
kernel void views(global float* a, global float* b, local atomic_int* counter) {
  struct View views[] = {{a, 1}, {b, 1}};
  float sum = 0;
  for (int n = 0; n < 2; ++n) sum += at(&views[n], get_global_id(0));
  if (to_global(views[0].data) && !to_local(views[1].data)) a[get_global_id(0)] = sum;
  count(counter);
}

// RUN: cruller-cc --emit=lowered %s | FileCheck %s

// CHECK-LABEL: define {{.*}} @one_element(
// CHECK-NOT: load <4 x float>
// CHECK: [[Z:%.*]] = getelementptr inbounds [4 x float], ptr addrspace(1) {{.*}}, i64 0, i64 2
// CHECK-NEXT: store float 1.0{{.*}}, ptr addrspace(1) [[Z]], align 8
kernel void one_element(global float4* p) { p->z = 1; }

// CHECK-LABEL: define {{.*}} @computed_element(
// CHECK-NOT: load <4 x i32>
// CHECK: store i32 7, ptr addrspace(3) {{.*}}, align 4
kernel void computed_element(local int4* p, int i) { (*p)[i] = 7; }

// CHECK-LABEL: define {{.*}} @some_elements(
// CHECK-NOT: load <4 x i32>
// CHECK-COUNT-2: store i32
// CHECK-NEXT: ret
kernel void some_elements(global int4* p, int2 v) { p->wy = v; }

// CHECK-LABEL: define {{.*}} @all_elements(
// CHECK-NOT: load <2 x i32>, ptr addrspace(1)
// CHECK: store <2 x i32> {{.*}}, ptr addrspace(1)
kernel void all_elements(global int2* p, int2 v) { p->yx = v; }

// A private vector stays whole, so that it can live in a register.
// CHECK-LABEL: define {{.*}} @own_vector(
// CHECK: insertelement <4 x i32>
kernel void own_vector(int4 v, int i) { v[i] = 7; }

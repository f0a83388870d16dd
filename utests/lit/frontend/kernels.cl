// RUN: cruller-cc %s --emit=source --options=-debug | FileCheck %s --implicit-check-not=__clang_ocl
// RUN: cruller-cc %s --emit=lowered | FileCheck %s --check-prefix=WHOLE --implicit-check-not=@unused

// One function for each kernel, in the order of the source and under its name.
// CHECK: define {{.*}} @free({{.*}} !kernel_arg_addr_space
// CHECK: define {{.*}} @caller(
// CHECK: call spir_func void @free(
// CHECK: define weak {{.*}} @one(
// CHECK: !DISubprogram(name: "free", scope:

// LLVM must not take the program's functions for the C library's.
// WHOLE: define internal {{.*}} @memcpy.user(
// WHOLE: define {{.*}} @free.user(
inline int one(void) { return 1; }
int memcpy(int a) { return a; }
int unused(void) { return 0; }
kernel void free(global int* out) { *out = memcpy(one()); }
kernel void caller(global int* out) { free(out); }

// Each call becomes one to a function that stores its arguments, and a format is listed once.
// RUN: cruller-cc --emit=lowered %s | FileCheck %s --implicit-check-not="@printf("

// CHECK: call i32 @[[FIRST:printf.[0-9]+]](i32 1, ptr addrspace(2) @.str
// CHECK: call i32 @[[SECOND:printf.[0-9]+]](i32 2, ptr addrspace(2) @.str
kernel void k(void) {
  printf("%d %s\n", 1, "one");
  printf("%d %s\n", 2, "two");
}

// CHECK: define internal i32 @[[FIRST]](
// CHECK: atomicrmw add
// CHECK: call void @llvm.memcpy

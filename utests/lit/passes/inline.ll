; RUN: cruller-opt --run=flatten %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: define void @kernel(
; CHECK-NOT: noalias
; CHECK: call i64 @__cruller_global_id
; CHECK: call i64 @rare(
; CHECK-NOT: noalias
; CHECK: ret void
define void @kernel(ptr noalias %p) {
  %id = call i64 @needs_its_id()
  %result = call i64 @rare(i64 %id)
  call void @put(ptr %p, i64 %result)
  ret void
}

define internal i64 @needs_its_id() cold noinline {
  %id = call i64 @__cruller_global_id(i32 0)
  ret i64 %id
}

define internal i64 @rare(i64 %n) cold noinline {
  ret i64 %n
}

define internal void @put(ptr noalias %p, i64 %n) noinline {
  store i64 %n, ptr %p
  ret void
}

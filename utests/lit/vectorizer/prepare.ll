; RUN: cruller-opt --run=prepare %s | FileCheck %s --implicit-check-not=switch \
; RUN:   --implicit-check-not=unreachable --implicit-check-not='call void'

; CHECK: load <4 x i32>
; CHECK: load i32
; CHECK: store <4 x i32>
; CHECK: store i32
; CHECK-COUNT-1: ret void
; CHECK-NOT: ret void
define void @f(ptr %to, ptr %from, i32 %n, i1 %fact) {
entry:
  call void @llvm.assume(i1 %fact)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 20, i1 false)
  switch i32 %n, label %never [i32 0, label %zero
                               i32 7, label %seven]
zero:
  ret void
seven:
  ret void
never:
  unreachable
}

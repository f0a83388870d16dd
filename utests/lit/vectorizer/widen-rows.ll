; RUN: cruller-opt --run=widen --lanes=4 --chunks=2 --rows=3 %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; An outer product takes one load for each chunk and each row, not for each part.
; CHECK-COUNT-2: load <4 x float>
; CHECK-COUNT-3: load float
; CHECK-NOT: load
; CHECK-COUNT-6: fmul <4 x float>
; CHECK-COUNT-6: store <4 x float>
define void @outer(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  %x = call i64 @__cruller_global_id(i32 0)
  %y = call i64 @__cruller_global_id(i32 1)
  %in.a = getelementptr float, ptr addrspace(1) %a, i64 %x
  %in.b = getelementptr float, ptr addrspace(1) %b, i64 %y
  %own = getelementptr [64 x float], ptr addrspace(1) %out, i64 %y, i64 %x
  %from.a = load float, ptr addrspace(1) %in.a
  %from.b = load float, ptr addrspace(1) %in.b
  %product = fmul float %from.a, %from.b
  store float %product, ptr addrspace(1) %own
  ret void
}

; RUN: cruller-opt --run=prepare,unroll-row-walks,simplifycfg,merge-accesses %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: @pair(
; CHECK: load <2 x float>
; CHECK-NOT: load
; CHECK: store <2 x float>
define void @pair(ptr addrspace(1) %a) {
  %x = call i64 @__cruller_global_id(i32 0)
  %first = getelementptr [2 x float], ptr addrspace(1) %a, i64 %x
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %re = load float, ptr addrspace(1) %first
  %im = load float, ptr addrspace(1) %second
  store float %im, ptr addrspace(1) %first
  store float %re, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: @overwritten(
; CHECK-NOT: <2 x float>
; CHECK: ret void
define void @overwritten(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = call i64 @__cruller_global_id(i32 0)
  %first = getelementptr [2 x float], ptr addrspace(1) %a, i64 %x
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %re = load float, ptr addrspace(1) %first
  store float %re, ptr addrspace(1) %b
  %im = load float, ptr addrspace(1) %second
  store float %im, ptr addrspace(1) %b
  ret void
}

; CHECK-LABEL: @row_sum(
; CHECK: load <4 x float>
define void @row_sum(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  %row = mul i64 %x, %n
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%more, %loop]
  %index = add i64 %row, %k
  %address = getelementptr float, ptr addrspace(1) %a, i64 %index
  %value = load float, ptr addrspace(1) %address
  %more = fadd float %sum, %value
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %more, ptr addrspace(1) %out
  ret void
}

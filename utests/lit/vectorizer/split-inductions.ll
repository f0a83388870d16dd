; RUN: cruller-opt --run=split-inductions %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK: %i.count = phi i64 [ 0, %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK-NEXT: add i64 %x, %i.count
; CHECK: [[NEXT]] = add i64 %i.count, %step
define void @grid_stride(ptr addrspace(1) %a, i64 %step, i64 %n) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  br label %loop
loop:
  %i = phi i64 [%x, %entry], [%next, %loop]
  %own = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 0, ptr addrspace(1) %own
  %next = add i64 %i, %step
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

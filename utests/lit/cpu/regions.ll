; RUN: cruller-opt --run=regions %s | FileCheck %s

declare i64 @__cruller_local_id(i32) nounwind willreturn speculatable memory(none)
declare void @__cruller_barrier() nounwind convergent

; The address is computed again, the shared value is kept once and the other for each work-item.
; CHECK-LABEL: define internal void @carry.region(
; CHECK-DAG: store i32 %shared, ptr @shared.after
; CHECK-DAG: store i32 %own, ptr %
; CHECK: store i32 1, ptr @next.region.after
; CHECK-LABEL: define internal void @carry.region.
; CHECK-DAG: call i64 @__cruller_local_id(i32 0)
; CHECK-DAG: getelementptr i32, ptr addrspace(1) %a
; CHECK-DAG: load i32, ptr @shared.before
; CHECK-DAG: getelementptr i32, ptr @own.items
; CHECK-NOT: waiting.at
; CHECK: ret void
define void @carry(ptr addrspace(1) %a) {
  %id = call i64 @__cruller_local_id(i32 0)
  %address = getelementptr i32, ptr addrspace(1) %a, i64 %id
  %shared = load i32, ptr addrspace(1) %a
  %own = load i32, ptr addrspace(1) %address
  call void @__cruller_barrier()
  %sum = add i32 %shared, %own
  store i32 %sum, ptr addrspace(1) %address
  ret void
}

; A work-item that has returned does not run on after the others' barrier.
; CHECK-LABEL: define internal void @early_return.region(
; CHECK-LABEL: define internal void @early_return.region.
; CHECK: getelementptr i32, ptr @waiting.at.items
; CHECK: br i1 {{.*}} !cruller.likely.uniform
define void @early_return(ptr addrspace(1) %a, i64 %n) {
entry:
  %id = call i64 @__cruller_local_id(i32 0)
  %inside = icmp ult i64 %id, %n
  br i1 %inside, label %body, label %done
body:
  call void @__cruller_barrier()
  store i64 %id, ptr addrspace(1) %a
  br label %done
done:
  ret void
}

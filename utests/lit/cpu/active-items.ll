; RUN: cruller-opt --run=active-items %s | FileCheck %s --implicit-check-not=@everyone.count

declare i64 @__cruller_local_id(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: define internal i64 @first_few.count(
; CHECK: lshr i32 %1, 1
; CHECK: call i64 @llvm.umax.i64(i64 1,
define void @first_few(ptr addrspace(3) %a, i32 %s) {
entry:
  %id = call i64 @__cruller_local_id(i32 0)
  %narrow = trunc i64 %id to i32
  %half = lshr i32 %s, 1
  %active = icmp ugt i32 %half, %narrow
  br i1 %active, label %body, label %done
body:
  store i64 %id, ptr addrspace(3) %a
  br label %done
done:
  ret void
}

define void @everyone(ptr addrspace(3) %a, i64 %s) {
entry:
  %id = call i64 @__cruller_local_id(i32 0)
  %active = icmp ult i64 %id, %s
  br i1 %active, label %body, label %done
body:
  store i64 %id, ptr addrspace(3) %a
  br label %done
done:
  store i64 0, ptr addrspace(3) %a
  ret void
}

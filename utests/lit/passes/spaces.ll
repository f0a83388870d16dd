; RUN: cruller-opt --run=flatten %s | FileCheck %s

declare i32 @__cruller_space_of(ptr addrspace(4)) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: @walks(
; CHECK-NOT: addrspace(4)
; CHECK: store volatile i32 0, ptr addrspace(3)
; CHECK-NOT: addrspace(4)
; CHECK: ret i32 3
define i32 @walks(ptr addrspace(3) %start, i1 %again) {
entry:
  %first = addrspacecast ptr addrspace(3) %start to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %first, %entry ], [ %next, %loop ]
  store volatile i32 0, ptr addrspace(4) %p
  %next = getelementptr i32, ptr addrspace(4) %p, i64 1
  br i1 %again, label %loop, label %done
done:
  %space = call i32 @__cruller_space_of(ptr addrspace(4) %next)
  ret i32 %space
}

; CHECK-LABEL: @chooses(
; CHECK: %[[ASKED:.*]] = call i32 @__cruller_space_of(ptr addrspace(4) %unknown)
; CHECK: select i1 %which, i32 1, i32 %[[ASKED]]
define i32 @chooses(ptr addrspace(1) %buffer, ptr addrspace(4) %unknown, i1 %which, i64 %i) {
  %known = addrspacecast ptr addrspace(1) %buffer to ptr addrspace(4)
  %base = select i1 %which, ptr addrspace(4) %known, ptr addrspace(4) %unknown
  %p = getelementptr i32, ptr addrspace(4) %base, i64 %i
  %space = call i32 @__cruller_space_of(ptr addrspace(4) %p)
  ret i32 %space
}

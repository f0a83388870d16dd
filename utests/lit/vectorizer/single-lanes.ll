; RUN: cruller-opt --run=single-lanes,shapes %s | FileCheck %s

declare i64 @__cruller_local_id(i32) nounwind willreturn speculatable memory(none)

; CHECK: ; first: partial
; CHECK: %copy: uniform
; CHECK: ; others: partial
; CHECK: %each: varying
; CHECK: call ptr addrspace(1) @"tile.active_lane.ptr addrspace(1)"(ptr addrspace(1) %own)
define void @f(ptr addrspace(1) %a) {
entry:
  %id = call i64 @__cruller_local_id(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %a, i64 %id
  %is.first = icmp eq i64 %id, 0
  br i1 %is.first, label %first, label %middle
first:
  %copy = load i32, ptr addrspace(1) %own
  br label %middle
middle:
  br i1 %is.first, label %done, label %others
others:
  %each = load i32, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

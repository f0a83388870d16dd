; RUN: cruller-opt --run=resumable %s | FileCheck %s

declare void @tile.yield()

; The count of rounds lives in the work-item's frame while it waits.
; CHECK-LABEL: @wait(
; CHECK-NOT: alloca
; CHECK: @frame.items
; CHECK: load i1, ptr @waiting.before
; CHECK: switch i32 %{{.*}}, label %leave [
; CHECK-NEXT: i32 0, label %entry
; CHECK-NEXT: i32 1, label %go.on
; CHECK: store i1 true, ptr @waiting.after
; CHECK-NEXT: br label %leave
; CHECK: go.on:
; CHECK-NEXT: load i32
define void @wait(ptr addrspace(3) %flag, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %rounds = phi i32 [0, %entry], [%more, %again]
  %seen = load volatile i32, ptr addrspace(3) %flag
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %done, label %again
again:
  call void @tile.yield()
  %more = add i32 %rounds, 1
  br label %loop
done:
  store i32 %rounds, ptr addrspace(1) %out
  ret void
}

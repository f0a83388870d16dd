; RUN: cruller-opt --run=prepare,full-ballots --lanes=8 %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)
declare i32 @__cruller_ballot(i32, i1) convergent nounwind willreturn memory(inaccessiblemem: readwrite)

; Only behind a divergent branch may lanes be missing.
; CHECK-LABEL: @count(
; CHECK: store i32 255, ptr addrspace(1) %all
; CHECK: branched:
; CHECK-NEXT: [[SOME:%.*]] = call i32 @__cruller_ballot(
; CHECK-NEXT: store i32 [[SOME]], ptr addrspace(1) %few
define void @count(ptr addrspace(1) %all, ptr addrspace(1) %few) {
entry:
  %everyone = call i32 @__cruller_ballot(i32 0, i1 true)
  store i32 %everyone, ptr addrspace(1) %all
  %x = call i64 @__cruller_global_id(i32 0)
  %isLow = icmp ult i64 %x, 3
  br i1 %isLow, label %branched, label %done
branched:
  %some = call i32 @__cruller_ballot(i32 0, i1 true)
  store i32 %some, ptr addrspace(1) %few
  br label %done
done:
  ret void
}

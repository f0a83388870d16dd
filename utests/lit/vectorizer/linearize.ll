; RUN: cruller-opt --run=linearize %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; Each arm is skipped if no lane takes it, and all lanes are active again after the join.
; CHECK-LABEL: @diamond(
; CHECK-DAG: call i1 @tile.any.i1(i1 %c)
; CHECK-DAG: call void @tile.active.i1(i1 %c)
; CHECK-DAG: [[NOT:%.*]] = xor i1 %c, true
; CHECK-DAG: call void @tile.active.i1(i1 [[NOT]])
; CHECK-DAG: select i1
; CHECK: {{^}}join:
; CHECK-NEXT: store i32
define void @diamond(ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  %c = icmp ult i64 %x, 5
  br i1 %c, label %then, label %else
then:
  %first = load i32, ptr addrspace(1) %a
  br label %join
else:
  %second = load i32, ptr addrspace(1) %b
  br label %join
join:
  %result = phi i32 [%first, %then], [%second, %else]
  store i32 %result, ptr addrspace(1) %a
  ret void
}

; CHECK-LABEL: @uniform(
; CHECK-NOT: @tile.
; CHECK: br i1 %u
; CHECK-NOT: @tile.
; CHECK: ret void
define void @uniform(ptr addrspace(1) %a, i1 %u) {
entry:
  br i1 %u, label %then, label %join
then:
  store i32 1, ptr addrspace(1) %a
  br label %join
join:
  ret void
}

; The loop goes on while any lane does, and each lane keeps the value that it left with.
; CHECK-LABEL: @loop(
; CHECK: [[MASK:%.*]] = phi i1 [ true,
; CHECK: call void @tile.active.i1(i1 [[MASK]])
; CHECK: [[STAYS:%.*]] = select i1 [[MASK]], i1 %more, i1 false
; CHECK: [[KEPT:%.*]] = select i1 {{.*}}, i64 %next, i64
; CHECK: call i1 @tile.any.i1(i1 [[STAYS]])
; CHECK: {{^}}after:
; CHECK-NEXT: store i64 [[KEPT]]
define void @loop(ptr addrspace(1) %a) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %x
  br i1 %more, label %loop, label %after
after:
  store i64 %next, ptr addrspace(1) %a
  ret void
}

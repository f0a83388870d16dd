; RUN: cruller-opt --run=simplify %s | FileCheck %s

declare i64 @__cruller_local_id(i32) nounwind willreturn speculatable memory(none)
declare i64 @__cruller_group_id(i32) nounwind willreturn speculatable memory(none)
declare i64 @__cruller_local_size(i32) nounwind willreturn speculatable memory(none)
declare void @__cruller_barrier() nounwind convergent

; CHECK-LABEL: @spelled_out(
; CHECK-NEXT: call i64 @__cruller_global_id(i32 0)
; CHECK-NEXT: call i64 @__cruller_global_offset(i32 0)
; CHECK-NEXT: sub
define i64 @spelled_out() {
  %group = call i64 @__cruller_group_id(i32 0)
  %size = call i64 @__cruller_local_size(i32 0)
  %local = call i64 @__cruller_local_id(i32 0)
  %start = mul i64 %group, %size
  %id = add i64 %start, %local
  ret i64 %id
}

; CHECK-LABEL: @table(
; CHECK-NOT: alloca
; CHECK: ret i32
define i32 @table(ptr addrspace(1) %in) {
entry:
  %array = alloca [30 x i32]
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %source = getelementptr i32, ptr addrspace(1) %in, i64 %i
  %value = load i32, ptr addrspace(1) %source
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 %value, ptr %element
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 30
  br i1 %again, label %loop, label %done
done:
  %wanted = getelementptr i32, ptr %array, i64 12
  %result = load i32, ptr %wanted
  ret i32 %result
}

; CHECK-LABEL: @rounds(
; CHECK-COUNT-1: call void @__cruller_barrier()
; CHECK-NOT: call void @__cruller_barrier()
define void @rounds() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @__cruller_barrier()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret void
}

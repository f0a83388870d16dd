; RUN: cruller-opt --run=prepare,outline-loops,prepare %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: @sum_of_list(
; CHECK: [[RESULT:%.*]] = call { i32, float } @scalar.loop(
; CHECK: extractvalue { i32, float } [[RESULT]], 1
; CHECK-NOT: load
; CHECK: ret float
define float @sum_of_list(ptr addrspace(1) %links, ptr addrspace(1) %values) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  %start = mul i64 %x, %x
  br label %loop
loop:
  %i = phi i64 [%start, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%more, %loop]
  %link.address = getelementptr i64, ptr addrspace(1) %links, i64 %i
  %link = load i64, ptr addrspace(1) %link.address
  %value.address = getelementptr float, ptr addrspace(1) %values, i64 %link
  %value = load float, ptr addrspace(1) %value.address
  %more = fadd float %sum, %value
  %next = add i64 %i, 1
  %again = icmp ne i64 %link, 0
  br i1 %again, label %loop, label %done
done:
  ret float %more
}

; Each load waits for the one before, so it pays to have many in flight.
; CHECK-LABEL: @chase(
; CHECK-NOT: @scalar.loop
; CHECK: ret i64
define i64 @chase(ptr addrspace(1) %links) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  br label %loop
loop:
  %i = phi i64 [%x, %entry], [%link, %loop]
  %address = getelementptr i64, ptr addrspace(1) %links, i64 %i
  %link = load i64, ptr addrspace(1) %address
  %again = icmp ne i64 %link, 0
  br i1 %again, label %loop, label %done
done:
  ret i64 %i
}

; RUN: cruller-opt --run=speculate,dce,shapes %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK: ; guard:{{$}}
; CHECK: %clamped.address: stride 4 in 34 bits
; CHECK: %row.address: uniform
; CHECK: %column.address: stride 4 in 34 bits
define void @interior(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
guard:
  %id = call i64 @__cruller_global_id(i32 0)
  %x = trunc i64 %id to i32
  %inside = icmp slt i32 %x, %n
  br i1 %inside, label %body, label %done
body:
  %left = add i32 %x, -1
  %clamped = call i32 @llvm.smax.i32(i32 %left, i32 0)
  %clamped.address = getelementptr i32, ptr addrspace(1) %in, i32 %clamped
  %row = sdiv i32 %x, %n
  %row.address = getelementptr i32, ptr addrspace(1) %in, i32 %row
  %column = srem i32 %x, %n
  %column.address = getelementptr i32, ptr addrspace(1) %out, i32 %column
  %a = load i32, ptr addrspace(1) %clamped.address
  %b = load i32, ptr addrspace(1) %row.address
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %column.address
  br label %done
done:
  ret void
}

; The bound is known only after a store that must not be repeated, when it is too late to give up.
; CHECK: ; late: diverges
define void @too_late(ptr addrspace(1) %data, ptr addrspace(1) %bound) {
late:
  %x = call i64 @__cruller_global_id(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %x
  %old = load i32, ptr addrspace(1) %own
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %own
  %n = load i64, ptr addrspace(1) %bound
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %body, label %done
body:
  store i32 0, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; Every tile would fail this check in the end.
; CHECK: ; triangle: partial diverges
define void @triangular(ptr addrspace(1) %out) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  br label %triangle
triangle:
  %i = phi i64 [0, %entry], [%next, %triangle]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %x
  br i1 %more, label %triangle, label %done
done:
  ret void
}

; CHECK-LABEL: define void @interior(
; CHECK: call i32 @tile.first_lane.i32(i32 %x)
; CHECK: call i32 @tile.last_lane.i32(i32 %x)
; CHECK: call void @tile.require.i1(
; CHECK-LABEL: define void @too_late(
; CHECK-NOT: call void @tile.require

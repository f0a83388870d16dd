; RUN: cruller-opt --run=shapes %s | FileCheck %s

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK: %x: stride 1
; CHECK-NEXT: %y: uniform
; CHECK-NEXT: %narrow: stride 1{{$}}
; CHECK-NEXT: %back: stride -1{{$}}
; CHECK-NEXT: %triple: stride -3{{$}}
; CHECK-NEXT: %extended: stride -3 in 32 bits
; CHECK-NEXT: %address: stride -12 in 34 bits
; CHECK-NEXT: %up: stride 4294967296{{$}}
; CHECK-NEXT: %down: stride 1 in 32 bits
; CHECK-NEXT: %byte: stride 1 in 8 bits
; CHECK-NEXT: %bit: varying
; CHECK-NEXT: %half: varying
; CHECK-NEXT: %row: varying
; CHECK-NEXT: %none: uniform
; CHECK-NEXT: %shared: uniform
; CHECK-NEXT: %own: varying
; CHECK-NEXT: %ticket: varying
define void @arithmetic(ptr addrspace(1) %a, i32 %n) {
entry:
  %x = call i64 @__cruller_global_id(i32 0)
  %y = call i64 @__cruller_global_id(i32 1)
  %narrow = trunc i64 %x to i32
  %back = sub i32 %n, %narrow
  %triple = mul i32 %back, 3
  %extended = zext i32 %triple to i64
  %address = getelementptr float, ptr addrspace(1) %a, i64 %extended
  %up = shl i64 %x, 32
  %down = ashr i64 %up, 32
  %byte = and i32 %narrow, 255
  %bit = and i32 %narrow, 1
  %half = lshr i32 %narrow, 1
  %row = mul i32 %narrow, %n
  %none = add i32 %back, %narrow
  %shared = load i32, ptr addrspace(1) %a
  %own = load i32, ptr addrspace(1) %address
  %ticket = atomicrmw add ptr addrspace(1) %a, i32 1 monotonic
  ret void
}

; A phi is varying only where work-items that parted meet again.
; CHECK: ; split: diverges
; CHECK: ; inner: partial{{$}}
; CHECK: ; agreed: partial{{$}}
; CHECK-NEXT: %same: uniform
; CHECK: ; met: join{{$}}
; CHECK-NEXT: %mixed: varying
define void @joins(i1 %u) {
split:
  %x = call i64 @__cruller_global_id(i32 0)
  %c = icmp ult i64 %x, 5
  br i1 %c, label %inner, label %met
inner:
  br i1 %u, label %side, label %agreed
side:
  br label %agreed
agreed:
  %same = phi i32 [1, %inner], [2, %side]
  br label %met
met:
  %mixed = phi i32 [0, %split], [%same, %agreed]
  ret void
}

; Work-items in a loop agree on its counter, but leave with different values of it.
; CHECK: ; loop: partial diverges
; CHECK-NEXT: %i: uniform
; CHECK: ; after: join{{$}}
; CHECK-NEXT: %next.lcssa: varying
define void @exits(ptr addrspace(1) %a) {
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

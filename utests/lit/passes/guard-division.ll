; RUN: cruller-opt --run=guard-division,instsimplify %s | FileCheck %s

; CHECK-LABEL: @least_by_minus_one(
; CHECK-NEXT: ret i32 -2147483648
define i32 @least_by_minus_one() {
  %q = sdiv i32 -2147483648, -1
  ret i32 %q
}

; CHECK-LABEL: @by_zero(
; CHECK-NEXT: ret i32 0
define i32 @by_zero(i32 %n) {
  %r = urem i32 %n, 0
  ret i32 %r
}

; CHECK-LABEL: @by_constant(
; CHECK-NEXT: sdiv i32 %n, 7
; CHECK-NEXT: ret
define i32 @by_constant(i32 %n) {
  %q = sdiv i32 %n, 7
  ret i32 %q
}

; RUN: cruller-opt --run=majorities %s | FileCheck %s

; CHECK-LABEL: @two_rounds(
; CHECK: [[CB:%.*]] = xor i32 %c, %b
; CHECK-NEXT: [[BA:%.*]] = xor i32 %b, %a
; CHECK-NEXT: [[FIRST:%.*]] = and i32 [[CB]], [[BA]]
; CHECK-NEXT: xor i32 [[FIRST]], %b
; CHECK: [[AN:%.*]] = xor i32 %a, %next
; CHECK-NEXT: [[SECOND:%.*]] = and i32 [[BA]], [[AN]]
; CHECK-NEXT: [[RESULT:%.*]] = xor i32 [[SECOND]], %a
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @two_rounds(ptr %state) {
  %c = load volatile i32, ptr %state
  %b = load volatile i32, ptr %state
  %a = load volatile i32, ptr %state
  %ab = and i32 %a, %b
  %either = or i32 %a, %b
  %third = and i32 %either, %c
  %first = or i32 %ab, %third
  %next = add i32 %first, 7
  %na = and i32 %next, %a
  %differ = xor i32 %next, %a
  %tie = and i32 %differ, %b
  %second = xor i32 %na, %tie
  ret i32 %second
}

; CHECK-LABEL: @choice(
; CHECK: %result = or i32 %set, %clear
define i32 @choice(ptr %state) {
  %c = load volatile i32, ptr %state
  %b = load volatile i32, ptr %state
  %a = load volatile i32, ptr %state
  %set = and i32 %a, %b
  %not = xor i32 %a, -1
  %clear = and i32 %not, %c
  %result = or i32 %set, %clear
  ret i32 %result
}

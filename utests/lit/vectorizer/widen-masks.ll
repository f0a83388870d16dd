; RUN: cruller-opt --run=widen-masks %s | FileCheck %s

; CHECK: [[LIVE:%.*]] = phi <8 x i32> [ splat (i32 -1), %entry ], [ [[BOTH:%.*]], %loop ]
; CHECK: sext <8 x i1> %small to <8 x i32>
; CHECK: [[BOTH]] = and <8 x i32> [[LIVE]]
; CHECK: [[SIGNS:%.*]] = icmp slt <8 x i32> [[BOTH]], zeroinitializer
; CHECK: bitcast <8 x i1> [[SIGNS]] to i8
define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %live = phi <8 x i1> [splat (i1 true), %entry], [%both, %loop]
  %v = load volatile <8 x i32>, ptr %p
  %small = icmp ult <8 x i32> %v, splat (i32 9)
  %both = select <8 x i1> %live, <8 x i1> %small, <8 x i1> zeroinitializer
  %bits = bitcast <8 x i1> %both to i8
  %any = icmp ne i8 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}

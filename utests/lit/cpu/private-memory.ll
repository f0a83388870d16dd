; RUN: cruller-opt --run=private-memory %s | FileCheck %s --implicit-check-not=alloca

; CHECK-LABEL: @interleaved(
; CHECK-NOT: memset
; CHECK: [[SLOT:%.*]] = call i64 @tile.item_index()
; CHECK: mul i64 [[SLOT]], 4
; CHECK: call i64 @tile.item_count()
; CHECK: ret i32
define i32 @interleaved(i64 %i) {
interleaved:
  %array = alloca [16 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 0, i64 64, i1 false)
  %element = getelementptr i32, ptr %array, i64 %i
  %value = load i32, ptr %element, align 4
  ret i32 %value
}

; An array whose address is passed on stays in one piece.
; CHECK-LABEL: @escaping(
; CHECK: [[SLOT:%.*]] = call i64 @tile.item_index()
; CHECK: mul i64 [[SLOT]], 64
; CHECK-NOT: @tile.item_count
; CHECK: call void @use(
declare void @use(ptr)
define void @escaping() {
  %array = alloca [16 x i32], align 4
  call void @use(ptr %array)
  ret void
}

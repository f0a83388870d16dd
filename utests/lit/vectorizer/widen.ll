; RUN: cruller-opt --run=widen --lanes=8 %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: cruller-opt --run=widen --lanes=8 --target=x86-64-v4 %s | FileCheck %s --check-prefixes=CHECK,AVX512

declare i64 @__cruller_global_id(i32) nounwind willreturn speculatable memory(none)

; CHECK-LABEL: @patterns.tile(
; CHECK: load float, ptr addrspace(1) %a
; CHECK: [[LOADED:%.*]] = load <8 x float>
; CHECK: shufflevector <8 x float> [[LOADED]], <8 x float> poison, <8 x i32> <i32 7, i32 6,
; The second load overlaps the first, so as not to pass the last lane's element.
; CHECK: load <8 x float>
; CHECK: getelementptr i8, {{.*}}, i64 28
; CHECK: shufflevector {{.*}} <i32 0, i32 2, i32 4, i32 6, i32 9, i32 11, i32 13, i32 15>
; CHECK: store <8 x float>
define void @patterns(ptr addrspace(1) %a, ptr addrspace(1) %out) {
  %x = call i64 @__cruller_global_id(i32 0)
  %shared = load float, ptr addrspace(1) %a
  %minus = sub i64 100, %x
  %backwards = getelementptr float, ptr addrspace(1) %a, i64 %minus
  %reversed = load float, ptr addrspace(1) %backwards
  %even = getelementptr [2 x float], ptr addrspace(1) %a, i64 %x
  %spaced = load float, ptr addrspace(1) %even
  %result = call float @llvm.fmuladd.f32(float %shared, float %reversed, float %spaced)
  %own = getelementptr float, ptr addrspace(1) %out, i64 %x
  store float %result, ptr addrspace(1) %own
  ret void
}

; The index wraps in lane 0, so the run is found from the first active lane.
; CHECK-LABEL: @masked.tile(
; CHECK: call i64 @llvm.cttz.i64(
; CHECK: call <8 x i32> @llvm.masked.load
; CHECK: call <8 x i32> @llvm.masked.gather
; AVX2: store <8 x i32>
; AVX512-NOT: store <8 x i32>
; CHECK: call void @llvm.masked.store
define void @masked(ptr addrspace(1) %a) {
entry:
  %id = call i64 @__cruller_global_id(i32 0)
  %x = trunc i64 %id to i32
  %some = icmp ne i32 %x, 0
  br i1 %some, label %then, label %done
then:
  %before = add i32 %x, -1
  %index = zext i32 %before to i64
  %own = getelementptr i32, ptr addrspace(1) %a, i64 %index
  %link = load i32, ptr addrspace(1) %own
  %linked = getelementptr i32, ptr addrspace(1) %a, i32 %link
  %value = load i32, ptr addrspace(1) %linked
  store i32 %value, ptr addrspace(1) %own
  br label %done
done:
  ret void
}

; CHECK-LABEL: @records.tile(
; CHECK-COUNT-8: load <4 x float>
; CHECK: shufflevector {{.*}} <i32 0, i32 8, i32 1, i32 9, i32 4, i32 12, i32 5, i32 13>
; CHECK: fadd <8 x float>
define void @records(ptr addrspace(1) %a, ptr addrspace(1) %out) {
  %x = call i64 @__cruller_global_id(i32 0)
  %own = getelementptr <4 x float>, ptr addrspace(1) %a, i64 %x
  %record = load <4 x float>, ptr addrspace(1) %own
  %first = extractelement <4 x float> %record, i32 0
  %last = extractelement <4 x float> %record, i32 3
  %sum = fadd float %first, %last
  %result = getelementptr float, ptr addrspace(1) %out, i64 %x
  store float %sum, ptr addrspace(1) %result
  ret void
}

; CHECK-LABEL: @counter.tile(
; CHECK: atomicrmw add ptr addrspace(1) %count, i32 8
; CHECK-NOT: atomicrmw
; CHECK: fdiv <8 x double>
define void @counter(ptr addrspace(1) %count, ptr addrspace(1) %out) {
  %x = call i64 @__cruller_global_id(i32 0)
  %ticket = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  %quotient = udiv i32 1000, %ticket
  %own = getelementptr i32, ptr addrspace(1) %out, i64 %x
  store i32 %quotient, ptr addrspace(1) %own
  ret void
}

; RUN: cruller-opt --run=unmask-own-memory %s | FileCheck %s

; CHECK: [[OLD:%.*]] = load <8 x i8>, ptr addrspace(3) %own
; CHECK: [[MERGED:%.*]] = select <8 x i1> %mask, <8 x i8> %v
; CHECK: store <8 x i8> [[MERGED]], ptr addrspace(3) %own
; CHECK: call void @llvm.masked.store.v8i8.p1(
define void @f(ptr addrspace(3) %own, ptr addrspace(1) %shared, <8 x i8> %v, <8 x i1> %mask) {
  call void @llvm.masked.store.v8i8.p3(<8 x i8> %v, ptr addrspace(3) %own, <8 x i1> %mask), !cruller.within.reach !{}
  call void @llvm.masked.store.v8i8.p1(<8 x i8> %v, ptr addrspace(1) %shared, <8 x i1> %mask)
  ret void
}

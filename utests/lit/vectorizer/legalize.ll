; RUN: cruller-opt --run=legalize %s | FileCheck %s

; CHECK-LABEL: @pair(
; CHECK-NOT: {{load|phi}} {
; CHECK-DAG: load i32
; CHECK-DAG: load float
; CHECK: phi float
define float @pair(ptr addrspace(1) %in, ptr addrspace(1) %out, i1 %reads) {
entry:
  br i1 %reads, label %read, label %join
read:
  %loaded = load {i32, float}, ptr addrspace(1) %in
  %count = extractvalue {i32, float} %loaded, 0
  store i32 %count, ptr addrspace(1) %out
  br label %join
join:
  %either = phi {i32, float} [%loaded, %read], [zeroinitializer, %entry]
  %value = extractvalue {i32, float} %either, 1
  ret float %value
}

; CHECK-LABEL: @three_bytes(
; CHECK: load <3 x i8>
; CHECK: store <3 x i8>
define void @three_bytes(ptr addrspace(1) %data) {
  %old = load i24, ptr addrspace(1) %data
  %new = add i24 %old, 1
  store i24 %new, ptr addrspace(1) %data
  ret void
}

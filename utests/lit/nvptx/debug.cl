// RUN: cruller-cc %s --target=sm_90 --options=-debug --emit=plain | FileCheck %s --implicit-check-not=DW_OP_xderef --implicit-check-not="addrspace(2)"
// RUN: cruller-cc %s --target=sm_90 --options=-debug --emit=plain -S -o %t.ptx
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=llvm. < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 -g -O0 %t.ptx -o %t.cubin %}

// The kernel itself is the entry, so a backtrace ends in it. Pointers have CUDA's address classes.
// CHECK: define ptx_kernel void @k({{.*}} !dbg ![[KERNEL:[0-9]+]]
// CHECK-DAG: ![[KERNEL]] = distinct !DISubprogram(name: "k"
// CHECK-DAG: !DILocalVariable(name: "cl_global_id", scope: ![[KERNEL]]
// CHECK-DAG: !DILocalVariable(name: "out", arg: 1, scope: ![[KERNEL]], {{.*}} type: ![[GLOBAL:[0-9]+]])
// CHECK-DAG: ![[GLOBAL]] = distinct !DIDerivedType(tag: DW_TAG_pointer_type, {{.*}} dwarfAddressSpace: 5)
// CHECK-DAG: !DILocalVariable(name: "tile", arg: 2, scope: ![[KERNEL]], {{.*}} type: ![[LOCAL:[0-9]+]])
// CHECK-DAG: ![[LOCAL]] = distinct !DIDerivedType(tag: DW_TAG_pointer_type, {{.*}} dwarfAddressSpace: 8)

// PTX: .target sm_90, debug
// PTX: .file {{[0-9]+}} "{{[^"]*}}debug.cl"{{$}}
typedef struct { int tag; float share; } Pair;
int tagOf(Pair pair) { return pair.tag + get_local_id(0); }
kernel void k(global int* out, local int* tile, Pair pair) {
  int squares[] = {1, 4, 9};
  *out = *tile = tagOf(pair) + squares[*out];
}

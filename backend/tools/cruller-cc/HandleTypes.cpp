// Clang gives events, queues and reservations opaque LLVM types, and then takes them for pointers:
// CLK_NULL_EVENT, `queue == 0` or `event_t e[2] = {0}` crash it, or corrupt its memory. No option
// changes those types. So the linker sends its requests for them here, where they become pointers.
#include "builtins/LowerOpaqueTypes.h"

using namespace llvm;

Type* realType(LLVMContext&, StringRef, ArrayRef<Type*>,
               ArrayRef<unsigned>) asm("__real_" CRULLER_WRAPPED);
Type* wrappedType(LLVMContext&, StringRef, ArrayRef<Type*>,
                  ArrayRef<unsigned>) asm("__wrap_" CRULLER_WRAPPED);

Type* wrappedType(LLVMContext& context, StringRef name, ArrayRef<Type*> types,
                  ArrayRef<unsigned> numbers) {
  if (cruller::builtins::isHandleType(name)) return PointerType::getUnqual(context);
  return realType(context, name, types, numbers);
}

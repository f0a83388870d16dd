cruller_component(
  cpu LLVM
  Executable.cpp
  Machine.cpp
  PlainDebugInfo.cpp
  PlainForm.cpp
  PlainPrimitives.cpp
  SharedObject.cpp
  USES cruller_binary cruller_passes cruller_targets)

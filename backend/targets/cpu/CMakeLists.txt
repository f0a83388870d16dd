cruller_component(
  cpu LLVM
  DebuggerConvention.cpp
  Executable.cpp
  FastForm.cpp
  Machine.cpp
  PlainDebugInfo.cpp
  PlainForm.cpp
  PlainPrimitives.cpp
  SharedObject.cpp
  fast/ActiveItems.cpp
  fast/GroupFunction.cpp
  fast/LiveValues.cpp
  fast/MemoryAccess.cpp
  fast/Placement.cpp
  fast/PrivateMemory.cpp
  fast/RegionCode.cpp
  fast/Regions.cpp
  fast/Storage.cpp
  USES cruller_binary cruller_passes cruller_targets cruller_vectorizer)

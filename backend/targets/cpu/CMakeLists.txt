cruller_component(
  cpu LLVM
  Executable.cpp
  FastForm.cpp
  Machine.cpp
  Parts.cpp
  PlainForm.cpp
  SharedObject.cpp
  fast/ActiveItems.cpp
  fast/Atomics.cpp
  fast/ExtractWords.cpp
  fast/GroupFunction.cpp
  fast/LiveValues.cpp
  fast/MemoryAccess.cpp
  fast/NarrowProducts.cpp
  fast/Placement.cpp
  fast/PrivateMemory.cpp
  fast/RegionCode.cpp
  fast/Regions.cpp
  fast/Resumable.cpp
  fast/Storage.cpp
  fast/StreamingStores.cpp
  fast/SubGroupCode.cpp
  plain/DebugInfo.cpp
  plain/DebuggerConvention.cpp
  plain/PlainPrimitives.cpp
  plain/SpaceQueries.cpp
  USES cruller_binary cruller_passes cruller_targets cruller_vectorizer)

cruller_component(
  nvptx LLVM
  AddressSpaces.cpp
  Atomics.cpp
  DebugInfo.cpp
  DoubleConstants.cpp
  EarlyLoads.cpp
  Entry.cpp
  Executable.cpp
  ExtraParameters.cpp
  GenericPointers.cpp
  HardwareIntegers.cpp
  HardwareMath.cpp
  Images.cpp
  JoinStores.cpp
  LocalNull.cpp
  Machine.cpp
  MemoryFacts.cpp
  Optimize.cpp
  Reciprocals.cpp
  Textures.cpp
  Warps.cpp
  USES cruller_binary cruller_builtins cruller_passes cruller_targets)

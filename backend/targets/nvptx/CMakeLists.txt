cruller_component(
  nvptx LLVM
  AddressSpaces.cpp
  DebugInfo.cpp
  Entry.cpp
  Executable.cpp
  HardwareMath.cpp
  Images.cpp
  Machine.cpp
  MemoryFacts.cpp
  Optimize.cpp
  USES cruller_binary cruller_builtins cruller_passes cruller_targets)

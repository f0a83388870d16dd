cruller_component(
  nvptx LLVM
  AddressSpaces.cpp
  Aliasing.cpp
  DebugInfo.cpp
  Entry.cpp
  Executable.cpp
  HardwareMath.cpp
  Machine.cpp
  Optimize.cpp
  USES cruller_binary cruller_builtins cruller_passes cruller_targets)

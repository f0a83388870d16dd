cruller_component(
  passes LLVM CallGraph.cpp Convergence.cpp Debuggable.cpp Demote.cpp GuardDivision.cpp Inline.cpp
  InlineCalls.cpp MeetingRecord.cpp NarrowAccesses.cpp Optimizer.cpp OrderShuffles.cpp Primitives.cpp Simplify.cpp
  Spaces.cpp SubGroups.cpp
  USES cruller_binary)

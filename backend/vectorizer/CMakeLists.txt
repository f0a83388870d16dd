cruller_component(
  vectorizer LLVM
  Markers.cpp
  Vectorizer.cpp
  analysis/Accesses.cpp
  analysis/BlockOrder.cpp
  analysis/CostModel.cpp
  analysis/Restart.cpp
  analysis/Shape.cpp
  analysis/Shapes.cpp
  analysis/SpinLocks.cpp
  analysis/TileChoice.cpp
  transform/Linearize.cpp
  transform/MergeAccesses.cpp
  transform/OutlineLoops.cpp
  transform/Prepare.cpp
  transform/SingleLane.cpp
  transform/Speculate.cpp
  transform/SplitInductions.cpp
  transform/WidenMasks.cpp
  widen/Arithmetic.cpp
  widen/Calls.cpp
  widen/Memory.cpp
  widen/TileBuilder.cpp
  widen/Transpose.cpp
  widen/Widen.cpp
  USES cruller_passes)

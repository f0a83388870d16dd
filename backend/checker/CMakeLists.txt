cruller_component(
  checker LLVM
  Accesses.cpp
  Alignments.cpp
  CheckedForm.cpp
  DataBytes.cpp
  Emitter.cpp
  Flatten.cpp
  Images.cpp
  Instrument.cpp
  Meetings.cpp
  Provenance.cpp
  Shadows.cpp
  Tables.cpp
  Variables.cpp
  USES cruller_binary cruller_builtins cruller_passes)

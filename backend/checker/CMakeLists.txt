cruller_component(checker LLVM CheckedForm.cpp Flatten.cpp Instrument.cpp Shadows.cpp Tables.cpp
                  USES cruller_binary cruller_builtins cruller_passes)

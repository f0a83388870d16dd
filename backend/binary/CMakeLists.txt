# Debian's libelf.a cannot go into a shared library.
cruller_component(binary Binary.cpp BuildOptions.cpp Encoding.cpp PrintfFormat.cpp Profiles.cpp
                  Target.cpp
                  USES elf :libxxhash.a)

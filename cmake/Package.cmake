# What `cmake --install` adds to the folders' own files, and the Debian package.
# Paths are the same under every prefix, since the programs find each other by them.

install(FILES README.md CHANGELOG.md DESTINATION share/doc/cruller)
install(DIRECTORY docs DESTINATION share/doc/cruller)

# The notices of the libraries that are linked in, or that the archive brings along.
foreach(package libboost-dev libc6 libcli11-dev libdrm2 libelf1 libfmt-dev libspdlog-dev
                libxxhash-dev libzstd-dev llvm-22-dev nlohmann-json3-dev spirv-tools zlib1g-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION share/doc/cruller/licences RENAME ${package} OPTIONAL)
endforeach()

# The loader reads only /etc. That registers the driver for the whole machine, which is left to an
# installation into /usr.
install(CODE [[
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
  string(REGEX REPLACE "^/usr/?$" "" root "${prefix}")
  set(icd "${root}/etc/OpenCL/vendors/cruller.icd")
  message(STATUS "Installing: $ENV{DESTDIR}${icd}")
  file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libcruller.so\n")
  file(CHMOD "$ENV{DESTDIR}${icd}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The Cruller project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL driver whose kernels debug like ordinary C")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs OpenCL programs on x86-64 processors and NVIDIA GPUs. Under gdb,
breakpoints and stepping work inside their kernels. The cruller command
finds overruns, races and uninitialised values, and writes timelines.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdb, llvm-spirv-15")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

# The Debian package, which ./dev package builds.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vorhalt maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "The server, the command line, the C library, the C++ libraries and the protos.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
# Depends: what the programs and libvorhalt.so load, as dpkg-shlibdeps reads it from them.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Also has ldconfig run after the installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Only for linking the static C++ libraries, so a host that just runs the server can do without.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libhwy-dev, libabsl-dev, libgrpc++-dev, libprotobuf-dev, libssl-dev, protobuf-compiler-grpc")
include(CPack)

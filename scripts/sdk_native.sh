# shellcheck shell=bash
# The C library for each platform of ./dev sdk. Sourced from the top of the checkout, after
# install.sh and build.sh.

# As .NET names them. cmake/platforms has a toolchain for each.
# shellcheck disable=SC2034
PLATFORMS=(linux-x64 linux-arm64 win-x64)
C_SDK=$PWD/build/sdk/c
HIGHWAY=$TOOLS/highway

# Debian has Highway as a static library for no platform, so this unpacks its source package. The
# system's own lists of packages stay as they are.
need_highway_source() {
  [[ ! -d $HIGHWAY/source ]] || return 0
  local address suite apt=$HIGHWAY/apt
  read -r address suite _ < <(apt-cache madison libhwy-dev | cut -d '|' -f 3) ||
    die "apt knows no libhwy-dev; run apt-get update"
  mkdir -p "$apt/lists/partial"
  echo "deb-src $address ${suite/\// }" >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
  (
    cd "$apt" && apt-get "${options[@]}" update &&
      apt-get "${options[@]}" source --download-only highway &&
      dpkg-source -x highway_*.dsc unpacked && mv unpacked ../source
  ) >/dev/null || die "could not fetch Debian's source package of Highway"
  rm -r "$apt"
}

# configure_for PLATFORM SOURCE BUILD OPTION...
configure_for() {
  local options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release
    "-DCMAKE_TOOLCHAIN_FILE=$PWD/cmake/platforms/$1.cmake" --no-warn-unused-cli)
  if have ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake -S "$2" -B "$3" "${options[@]}" "${@:4}" >/dev/null
}

need_highway() {
  local prefix=$HIGHWAY/$1
  [[ ! -f $prefix/lib/libhwy.a ]] || return 0
  need_highway_source
  configure_for "$1" "$HIGHWAY/source" "$prefix/build" -DBUILD_TESTING=OFF \
    -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF "-DCMAKE_INSTALL_PREFIX=$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib
  cmake --build "$prefix/build" -j "$JOBS" --target install >/dev/null
}

# build_for PLATFORM TARGET OPTION...: builds in build/sdk-PLATFORM.
build_for() {
  need_highway "$1"
  configure_for "$1" . "build/sdk-$1" -DVORHALT_{BUILD_SERVICE,BUILD_TESTS,INSTALL}=OFF \
    "-Dhwy_DIR=$HIGHWAY/$1/lib/cmake/hwy" "${@:3}"
  cmake --build "build/sdk-$1" -j "$JOBS" --target "$2"
}

# Puts the library of this platform into build/sdk/c.
pack_library() {
  local to=$C_SDK/$1 from=build/sdk-$1
  build_for "$1" vorhalt_c
  rm -rf "$to"
  mkdir -p "$to"
  if [[ $1 == win-* ]]; then
    cp "$from/bin/vorhalt.dll" "$to"
    cp "$from/core/src/c/libvorhalt.dll.a" "$to/vorhalt.lib"
  else
    cp -L "$from/lib/libvorhalt.so" "$to"
    # The name by which a linked program asks for it.
    ln -s libvorhalt.so "$to/libvorhalt.so.0"
  fi
}

pack_headers() {
  mkdir -p "$C_SDK/include/vorhalt"
  cp core/include/vorhalt/vorhalt*.h "$C_SDK/include/vorhalt"
  {
    printf 'The libraries contain Highway, under this licence:\n\n'
    cat "$HIGHWAY/source/LICENSE"
    printf '\n\nvorhalt.dll also contains parts of MinGW-w64, under these:\n\n'
    cat /usr/share/doc/mingw-w64-common/copyright
  } >"$C_SDK/THIRD-PARTY-NOTICES.txt"
}

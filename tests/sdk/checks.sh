# shellcheck shell=bash
# Tries the packages in build/sdk, outside the checkout. Sourced by scripts/sdk.sh.

WORK=$(mktemp -d)
VERSION=$(grep -oP 'vorhalt VERSION \K[0-9.]+' CMakeLists.txt)
export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap '[[ ! -d $WINEPREFIX ]] || wineserver --wait; rm -rf "$WORK"' EXIT

# run_on PLATFORM PROGRAM ARGUMENT...
run_on() {
  case $1 in
    linux-x64) "${@:2}" ;;
    linux-arm64) qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu "${@:2}" ;;
    win-x64) wine "$2.exe" "${@:3}" ;;
  esac
}

# The library exports the header's functions alone, and loads only the system's C library. New C
# projects that link it aim shots.
check_library() {
  local platform=$1 project=$WORK/$1 compiler exported needed
  echo "The C library for $platform"
  mkdir "$project"
  cp -r "$C_SDK/include" "$C_SDK/$platform"/* tests/c/caller* tests/sdk/aim_in_level.c \
    client/dotnet/example/house.level "$project"
  compiler=$(grep -oP 'CMAKE_C_COMPILER \K[^)]+' "cmake/platforms/$platform.cmake")
  if [[ $platform == win-* ]]; then
    x86_64-w64-mingw32-objdump -p "$project/vorhalt.dll" >"$WORK/headers"
    exported=$(sed -n '/Name Pointer. Table/,/^$/s/^.*[0-9]\] //p' "$WORK/headers")
    needed=$(grep -oP 'DLL Name: \K.*' "$WORK/headers")
  else
    exported=$(nm --dynamic --defined-only --just-symbols "$project/libvorhalt.so")
    needed=$(readelf --dynamic "$project/libvorhalt.so" | grep -oP 'NEEDED.*\[\K[^]]+')
  fi
  diff <(grep -v '^ *//' core/include/vorhalt/vorhalt.h | grep -oP '\bvorhalt_\w+(?=\()' | sort) \
    <(sort <<<"$exported") || die "its exports are not those of vorhalt.h"
  if grep -vE '^(lib[cm]\.so|ld-linux|KERNEL32\.dll|msvcrt\.dll)' <<<"$needed"; then
    die "it must not need these"
  fi
  (
    cd "$project" || exit
    for program in caller aim_in_level; do
      "$compiler" -std=c99 -I include "-DEXPECTED_VERSION=\"$VERSION\"" "$program"*.c -o $program \
        -L . -lvorhalt -lm "-Wl,-rpath,$project"
      run_on "$platform" ./$program || die "$program.c fails"
    done
  )
}

# From the same objects as the library.
check_digests() {
  echo "DigestTest on $1"
  build_for "$1" digest_test -DVORHALT_BUILD_CROSS_TESTS=ON
  run_on "$1" "build/sdk-$1/tests/bin/digest_test" --gtest_brief=1
}

CHECKOUT=$PWD
dotnet() { "$CHECKOUT/scripts/sdk_dotnet.sh" run "$@"; }

check_dotnet() {
  local package=$PWD/build/sdk/Vorhalt.$VERSION.nupkg platform
  echo "The .NET package"
  unzip -q "$package" -d "$WORK/unpacked"
  for platform in "${PLATFORMS[@]}"; do
    local file=libvorhalt.so
    [[ $platform != win-* ]] || file=vorhalt.dll
    cmp "$WORK/unpacked/runtimes/$platform/native/$file" "$C_SDK/$platform/$file"
  done

  echo "Its tests on .NET and on Mono"
  scripts/sdk_dotnet.sh test "$WORK/unpacked/runtimes/linux-x64/native"
  LD_LIBRARY_PATH=$WORK/unpacked/runtimes/linux-x64/native \
    mono build/dotnet/bin/Tests/release/Tests.dll

  echo "A new project that installs it"
  cp -r client/dotnet/example "$WORK/game"
  cp client/dotnet/nuget.config "$WORK/game"
  (
    cd "$WORK/game" || exit
    # NuGet would otherwise take an earlier build of this version from its cache.
    export NUGET_PACKAGES=$WORK/nuget
    dotnet nuget add source "${package%/*}" >/dev/null
    dotnet add package Vorhalt >/dev/null
    dotnet build --output bin --verbosity quiet -consoleLoggerParameters:NoSummary
    dotnet bin/Example.dll | tee linux.txt
    sed -E 's/(\.[0-9]{3})[0-9]+/\1/g' linux.txt | diff "$CHECKOUT/tests/sdk/example_output.txt" - ||
      die "the example's output is wrong"

    # The tests cannot run there: Wine 8 ends any .NET program at its second exception.
    echo "The same on .NET for Windows"
    local runtime=$TOOLS/dotnet-windows
    [[ -f $runtime/dotnet/dotnet.exe ]] ||
      micromamba create -y -q -p "$runtime" --platform win-64 --no-deps --override-channels \
        -c conda-forge dotnet-runtime=8
    # .NET needs mscoree, but a prefix that is made with it offers to download Mono.
    wine wineboot
    WINEDLLOVERRIDES='mshtml=' DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
      wine "$runtime/dotnet/dotnet.exe" bin/Example.dll </dev/null >windows.txt
    diff --strip-trailing-cr linux.txt windows.txt || die "its output differs from that on Linux"
  )
}

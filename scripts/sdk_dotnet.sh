#!/usr/bin/env bash
# The .NET binding. Every build runs C#'s analyzers and style rules, with warnings as errors.
#   lint            Builds the binding and its tests
#   test [FOLDER]   Also runs the tests, on the libvorhalt.so in FOLDER or else in build/release
#   pack            Makes the package in build/sdk, from the libraries in build/sdk/c
#   run ARGUMENT... Runs dotnet, from any folder
set -euo pipefail
caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/install.sh
source scripts/build.sh

# In an environment of its own, since it brings its own ICU and OpenSSL.
export DOTNET_ROOT=$TOOLS/dotnet/lib/dotnet
if [[ ! -x $DOTNET_ROOT/dotnet ]]; then
  have micromamba || die "the .NET SDK comes from conda-forge, which takes micromamba"
  micromamba create -y -q -p "$TOOLS/dotnet" --override-channels -c conda-forge dotnet-sdk=8 >&2
fi
have python3 || need_packages python3
PATH=$DOTNET_ROOT:$PATH
# It sends nothing, leaves no server running and writes nothing to the home folder.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_HOME=$TOOLS/dotnet/home
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
options=(--configuration Release --verbosity quiet -consoleLoggerParameters:NoSummary)

case ${1:-} in
  lint) dotnet build tests/dotnet "${options[@]}" ;;
  test)
    if (($# < 2)); then
      need_lists build
      [[ -f build/release/CMakeCache.txt ]] || configure release
      cmake --build build/release -j "$JOBS" --target vorhalt_c
    fi
    dotnet build tests/dotnet "${options[@]}"
    LD_LIBRARY_PATH=${2:-build/release/lib} dotnet build/dotnet/bin/Tests/release/Tests.dll
    ;;
  pack) dotnet pack client/dotnet/Vorhalt "${options[@]}" --output build/sdk ;;
  run) cd "$caller" && dotnet "${@:2}" ;;
  *) die "scripts/sdk_dotnet.sh takes lint, test, pack or run, but got: $*" ;;
esac

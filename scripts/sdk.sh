#!/usr/bin/env bash
# ./dev sdk [check] [PART...]: builds the packages into build/sdk, and publishes nothing. With
# `check` it then tries each as a user would. The parts are c, dotnet and npm; default: all.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh
source scripts/sdk_native.sh

check=false
if [[ ${1:-} == check ]]; then check=true && shift; fi
parts=("$@")
((${#parts[@]} > 0)) || parts=(c dotnet npm)
for part in "${parts[@]}"; do
  [[ $part =~ ^(c|dotnet|npm)$ ]] ||
    die "./dev sdk takes check, and then any of c, dotnet and npm, but got: $part"
done
wanted() { [[ " ${parts[*]} " == *" $1 "* ]]; }

if wanted c || wanted dotnet; then
  need_lists sdk
  for platform in "${PLATFORMS[@]}"; do
    echo "Building the C library for $platform"
    pack_library "$platform"
  done
  pack_headers
fi
if wanted dotnet; then scripts/sdk_dotnet.sh pack; fi
if wanted npm; then scripts/npm.sh pack; fi
echo "The packages are in build/sdk:" && ls build/sdk

$check || exit 0
source tests/sdk/checks.sh
if wanted c || wanted dotnet; then need_lists sdk_check; fi
if wanted c; then
  for platform in "${PLATFORMS[@]}"; do
    check_library "$platform"
    check_digests "$platform"
  done
fi
if wanted dotnet; then check_dotnet; fi
if wanted npm; then
  scripts/npm.sh check
  scripts/npm.sh digest
fi

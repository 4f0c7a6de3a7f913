#!/usr/bin/env bash
# Fails on an include that points the wrong way. docs/development.md describes the rooms.
set -euo pipefail
cd "${1:-.}"

# A room may include itself and the rooms before it.
rooms=(base math motion dynamics collide solve/general solve/fast solve/varying aim chance bounce check api)
faults=0

# forbid REASON PATTERN PATH...: reports each #include in PATH whose file name matches PATTERN.
forbid() {
  local reason=$1 pattern=$2
  shift 2
  if grep -rnP "^\s*#\s*include\s*[\"<]($pattern)" "$@" | sed "s|\$|  <- $reason|" | grep .; then
    faults=1
  fi
}

any_of() { (IFS='|' && echo "($*)/"); }

for i in "${!rooms[@]}"; do
  forbid "a later room" "$(any_of "${rooms[@]:i+1}" c)" "core/src/${rooms[i]}"
done
forbid "the C interface uses the public headers alone" "$(any_of "${rooms[@]}")" core/src/c
forbid "a private header of the core" "$(any_of "${rooms[@]}" c core/src)" \
  core/include proto server client tests docs
forbid "a path that climbs out of its folder" '.*\.\./' core proto server client tests docs
forbid "the core knows nothing outside itself" \
  "$(any_of proto server client tests wire absl google grpcpp spdlog vorhalt/v1)" core
forbid "the core has no clock and no thread" '(chrono|ctime|time\.h|thread|pthread\.h)>' core
forbid "the public headers need only the standard library" "$(any_of hwy)" core/include
forbid "the conversion knows no gRPC" "$(any_of grpc grpcpp)" proto
forbid "the conversion knows none of its users" "$(any_of server client tests)" proto
forbid "the server knows no client and no test" "$(any_of client tests)" server
forbid "the client knows no server and no test" "$(any_of server tests)" client

while read -r folder; do
  [[ " ${rooms[*]} c " == *" $folder "* ]] || { echo "core/src/$folder is no room" && faults=1; }
done < <(find core/src -type f -printf '%h\n' | sed 's|^core/src/\?||' | sort -u)
exit $faults

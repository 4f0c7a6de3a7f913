#!/usr/bin/env bash
# exports.sh LIBRARY HEADER: the library exports the header's functions and nothing else, and needs
# neither gRPC nor Protobuf.
set -euo pipefail

declared=$(grep -v '^ *//' "$2" | grep -oP '\bvorhalt_\w+(?=\()' | sort)
diff <(echo "$declared") <(nm --dynamic --defined-only --just-symbols "$1" | sort)

needed=$(readelf --dynamic "$1" | grep -oP 'NEEDED.*\[\K[^]]+')
if grep -vE '^(lib(c|m|gcc_s|stdc\+\+|hwy|asan|ubsan)\.so|ld-linux)' <<<"$needed"; then
  echo "error: $1 must not need these" >&2
  exit 1
fi

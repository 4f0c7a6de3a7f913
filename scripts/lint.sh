# shellcheck shell=bash
# Formats and checks the sources. Sourced from the top of the checkout, after build.sh.

# The release's files, which stay as they were released.
FROZEN=./tests/release/frozen
# These need generated headers, so scripts/npm.sh runs clang-tidy on them.
WASM=^./client/npm/wasm/

# sources PATTERN...: the project's files whose names match, each ended by a NUL.
sources() {
  local pattern
  for pattern; do
    find . \( -name build -o -name node_modules -o -name '.?*' -o -path $FROZEN \) -prune \
      -o -type f -name "$pattern" -print0
  done
}

# The release is named because each one formats a little differently.
clang_format() {
  need_packages clang-format-14
  sources '*.c' '*.cc' '*.h' '*.inc' | xargs -0 clang-format-14 "$@"
}

format() {
  clang_format -i
  if want_tool buf "formatting the protos"; then buf format --write; fi
  scripts/npm.sh format
}

# What covers every source, each name ended by a NUL. Files that build/lint compiles as one are checked
# as one too, since reading gRPC's headers takes most of the time.
translation_units() {
  local unities
  mapfile -t unities < <(find build/lint -name 'unity_*.cxx')
  printf '%s\0' "${unities[@]}"
  sources '*.c' '*.cc' | grep -zv $WASM |
    grep -zvxFf <(sed -n "s|^#include \"$PWD/\(.*\)\"|./\1|p" "${unities[@]}")
}

# tidy FILE...: with no file, every one.
tidy() {
  need_lists build test bench
  need_packages clang-tidy-22
  configure lint -DVORHALT_BUILD_TESTS=ON -DVORHALT_BUILD_BENCHMARKS=ON \
    -DVORHALT_UNITY_BUILD=$(($# == 0))
  cmake --build build/lint --target vorhalt_generated >/dev/null
  if (($# > 0)); then printf '%s\0' "$@"; else translation_units; fi |
    xargs -0 -n 1 -P "$JOBS" clang-tidy-22 -p build/lint --quiet --config-file=.clang-tidy \
      --extra-arg=-Wno-error || die "clang-tidy found faults"
}

lint() {
  echo "clang-format"
  clang_format --dry-run --Werror
  echo "includes"
  scripts/check_includes.sh
  if want_tool buf "the proto checks"; then
    echo "buf"
    buf lint
    buf format --diff --exit-code
    buf breaking --against $FROZEN
  fi
  echo "shellcheck"
  need_packages shellcheck
  sources '*.sh' | xargs -0 shellcheck --external-sources dev .ci/run
  echo "deploy/"
  scripts/lint_deploy.sh
  scripts/lint_clients.sh
  scripts/npm.sh lint
  echo "clang-tidy"
  ./dev tidy
}

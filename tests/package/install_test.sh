#!/usr/bin/env bash
# install_test.sh BUILD_DIR: what `cmake --install` puts in place works, also after it was moved.
set -euo pipefail
source scripts/background.sh
export TMPDIR=$SCRATCH
source tests/package/projects.sh

expect "" cmake --install "$1" --prefix "$WORK/first"
mv "$WORK/first" "$WORK/prefix"
if grep -rF "$PWD" "$WORK/prefix" --include='*.cmake' --include='*.pc'; then
  echo "error: installed files name the checkout" >&2
  exit 1
fi
check_installed "$WORK/prefix"

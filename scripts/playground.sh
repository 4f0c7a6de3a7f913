#!/usr/bin/env bash
# ./dev playground: builds the playground, which is one file that needs no server.
set -euo pipefail
source scripts/install.sh

(($# == 0)) || die "./dev playground takes no arguments, but got: $*"
scripts/npm.sh page
cp build/web/playground.html build
echo "Open this in a browser: file://$PWD/build/playground.html"

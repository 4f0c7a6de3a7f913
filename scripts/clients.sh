#!/usr/bin/env bash
# Runs the Python and Node clients against a real server, with the commands that the pages show.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh

need_lists clients
have npm || need_packages nodejs npm
build_programs
tests/package/check_docs.py build/release/bin --by scripts/clients.sh

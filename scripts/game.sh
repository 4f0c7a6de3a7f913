# shellcheck shell=bash
# What the example games' commands share. Sourced from the top of the checkout.
source scripts/install.sh
source scripts/build.sh
source scripts/background.sh

# play PROGRAM FLAG...: builds a game, and runs it against a server of its own.
play() {
  local program=$1
  shift
  need_lists build
  configure release
  cmake --build build/release -j "$JOBS" --target vorhalt-server "$program"
  VORHALT_DRAIN_DELAY=0 start_server build/release/bin/vorhalt-server "${FREE_PORTS[@]}"
  "build/release/bin/$program" --server "$SERVER" "$@"
}

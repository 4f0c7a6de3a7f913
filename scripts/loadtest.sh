#!/usr/bin/env bash
# ./dev loadtest [FLAG...]: builds the image, runs the server from it, and loads it with the image's
# own `vorhalt load` and with k6. With flags it makes that one run of `vorhalt load` instead.
set -euo pipefail
source scripts/install.sh
source scripts/container.sh

load() {
  printf '\n== vorhalt load %s\n\n' "$*"
  inside vorhalt load "$@"
}

build_image
start_container
if (($# > 0)); then
  load "$@"
else
  load --quiet --call unary --rate 2000
  load --quiet --call batch --rows 256 --rate 600
  load --quiet --call stream --rows 256 --rate 600 --connections 10
  if want_tool k6 "the k6 script"; then
    printf '\n== k6\n'
    beside k6 run --quiet --no-usage-report --address= -e SERVER="$SERVER" deploy/k6.ts
  fi
fi
stop_container || die "the server did not exit with 0 on SIGTERM"
printf '\nEvery answer was right. The server ran from %s, with %s.\n' "$IMAGE" "$ENGINE"

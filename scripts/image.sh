#!/usr/bin/env bash
# ./dev image: builds the Dockerfile as localhost/vorhalt and shows that the image serves.
set -euo pipefail
source scripts/install.sh
source scripts/container.sh

build_image
start_container
cat "$SCRATCH/server.log"
grep -q 'serving gRPC on 0\.0\.0\.0:' "$SCRATCH/server.log" || die "it is not on all interfaces"
! grep -q 'open beyond loopback' "$SCRATCH/server.log" || die "its gRPC has open advisories"
user=$(inside id -u)
((user != 0)) || die "the image runs as root"
inside sh -c '! command -v cc && ! command -v g++' || die "the image holds a compiler"
mapfile -t health_check < <(image_setting '.Healthcheck.Test[1:][]')
inside "${health_check[@]}" || die "the image's health check fails"
code=0
inside "${health_check[@]/:50052/:1}" 2>/dev/null || code=$?
((code == 1)) || die "where nothing answers, the health check exits with $code and not with 1"
inside vorhalt solve --gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0
stop_container || die "the server did not exit with 0 on SIGTERM"
echo "$IMAGE serves, as user $user. It was built and run with $ENGINE."

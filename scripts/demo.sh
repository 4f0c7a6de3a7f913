#!/usr/bin/env bash
# ./dev demo: a real server aims at a moving target and through a window. It fails if an aim
# does not hit.
set -euo pipefail
source scripts/install.sh
source scripts/background.sh
need_packages curl
PATH=$PWD/build/release/bin:$PATH

heading() { printf '\n== %s\n\n' "$*"; }

# Shows a command as one would type it for a server on the default port, and runs it.
ask() {
  echo "\$ vorhalt $*"
  vorhalt "$@" --server "$SERVER"
}

heading "Starting the server"
start_server vorhalt-server "${FREE_PORTS[@]}"
cat "$SCRATCH/server.log"

heading "A target 60 m away runs across at 4 m/s. Where does a 30 m/s bow aim?"
scene=(--gravity "0,-9.81,0" --muzzle_speed 30 --target "60,0,0" --target_velocity "0,0,4")
ask solve "${scene[@]}" | tee "$SCRATCH/aim"
direction=$(awk '$1 == "direction" { print $2 }' "$SCRATCH/aim")

heading "Flying that aim: it must pass within a millimetre"
ask simulate "${scene[@]}" --target_radius 0.001 --direction "$direction" --sample_count 5

heading "The same shot with drag, in a cross wind of 8 m/s"
air=(--wind "0,0,-8" --mass 0.025 --drag_factor 0.00005)
# Exit code 1 is the miss that this step shows.
ask simulate "${scene[@]}" "${air[@]}" --direction "$direction" --ground_height 0 \
  --sample_count 5 || (($? == 1))

heading "Aiming for that wind"
ask solve "${scene[@]}" "${air[@]}"

heading "A house with one window, from an OBJ file"
echo "\$ vorhalt level docs/examples/house.obj -o house.level --list"
vorhalt level docs/examples/house.obj -o "$SCRATCH/house.level" --list
cd "$SCRATCH"

heading "A shot through the window"
yard=(--level house.level --gravity "0,-9.81,0" --muzzle_speed 30 --shooter "0,1.5,0")
ask solve "${yard[@]}" --target "25,1,0"

heading "Three metres aside, the wall and the roof are in the way"
ask solve "${yard[@]}" --target "25,1,3" | tee blocked || (($? == 1))
grep -q "^Outcome: blocked" blocked || die "the house did not block the shot"

heading "Latency in the server, from $METRICS_URL"
fetch "$METRICS_URL" |
  grep -E '^grpc_server_handling_seconds_(count|sum).*"(SolveIntercept|SimulateTrajectory)"' |
  sed 's/,grpc_service.*}/}/'

heading "Stopping the server"
stop_all
tail -n 1 "$SCRATCH/server.log"

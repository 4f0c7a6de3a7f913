# shellcheck shell=bash
# Builds the example projects as a user would, outside the checkout. Sourced from its top.

WORK=$(mktemp -d)
cp -r docs/examples "$WORK/core"
cp -r client/examples/c "$WORK/c"
cp -r tests/package/client "$WORK/client"

# With v the launch velocity and t the flight time, v = (60 / t, 9.81 t / 2, 4) and |v| = 30.
LAUNCH="launch at 27.7808, 10.5936, 4.0000"

# As on a machine without gRPC: asking for one of these is then an error.
WITHOUT_GRPC=(--no-warn-unused-cli
  -DCMAKE_DISABLE_FIND_PACKAGE_{gRPC,Protobuf,absl,OpenSSL,spdlog,prometheus-cpp,GTest}"=ON")

# expect TEXT COMMAND...: the command must succeed and print the text.
expect() {
  local text=$1 output
  shift
  if output=$("$@" 2>&1) && [[ $output == *"$text"* ]]; then return; fi
  printf 'error: expected "%s" from %s\n%s\n' "$text" "$*" "$output" >&2
  exit 1
}

# solves PROJECT CMAKE_OPTION...: the project in $WORK builds, and its program finds the shot.
solves() {
  local project=$WORK/$1
  shift
  expect "" cmake -S "$project" -B "$project/build" -G Ninja "$@"
  expect "" cmake --build "$project/build" -j "${JOBS:-1}"
  expect "$LAUNCH" "$project/build/aim"
  echo "${project#"$WORK"/} solves a shot"
}

# check_installed PREFIX: everything that is installed there solves a shot. Needs background.sh.
check_installed() {
  local prefix=$1
  start_server "$prefix/bin/vorhalt-server" "${FREE_PORTS[@]}"
  expect "27.7808,10.5936,4" env -C "$WORK" "$prefix/bin/vorhalt" solve --server "$SERVER" \
    --gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0 --target_velocity 0,0,4
  echo "the programs solve a shot"
  expect "" protoc -I "$prefix/include" -o "$WORK/descriptors" vorhalt/v1/aiming.proto

  solves core/installed -DCMAKE_PREFIX_PATH="$prefix" "${WITHOUT_GRPC[@]}"
  solves c -DCMAKE_PREFIX_PATH="$prefix" "${WITHOUT_GRPC[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON
  AIM_SERVER=$SERVER solves client -DCMAKE_PREFIX_PATH="$prefix"
  stop_all
  expect "The component client needs Protobuf" bash -c '! "$@"' - \
    cmake "$WORK/client/build" "${WITHOUT_GRPC[@]}"

  local pc flags
  pc=$(find "$prefix/lib" -name vorhalt.pc)
  read -ra flags < <(pkg-config --cflags --libs "$pc")
  expect "" cc "$WORK/c/aim.c" "${flags[@]}" -o "$WORK/aim"
  expect "$LAUNCH" env LD_LIBRARY_PATH="${pc%/*/*}" "$WORK/aim"
}

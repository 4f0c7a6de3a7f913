# shellcheck shell=bash
# Programs that run in the background until the script that sources this file ends.

SCRATCH=$(mktemp -d)
started=()

# Ends what `start` has started, and waits for it.
stop_all() {
  local pid
  for pid in "${started[@]}"; do
    kill "$pid" 2>/dev/null || true
    wait "$pid" || true
  done
  started=()
}
trap 'stop_all; rm -rf "$SCRATCH"' EXIT

# start NAME COMMAND...: its output goes to $SCRATCH/NAME.log.
start() {
  local log=$SCRATCH/$1.log
  shift
  : >"$log"
  "$@" >>"$log" 2>&1 &
  started+=($!)
}

# await NAME COMMAND...: repeats COMMAND until it succeeds. Gives up after about a minute, or when
# the last program started has ended, and then shows NAME's log.
await() {
  local name=$1 deadline=$((SECONDS + 60))
  shift
  until "$@"; do
    if ((SECONDS > deadline)) || ! kill -0 "${started[-1]}" 2>/dev/null; then
      cat "$SCRATCH/$name.log" >&2
      echo "error: gave up waiting for $name" >&2
      exit 1
    fi
    sleep 0.1
  done
}

# For a server on free loopback ports.
# shellcheck disable=SC2034
FREE_PORTS=(--listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0)

# start_server COMMAND...: runs a vorhalt-server, and sets SERVER and METRICS_URL from its log.
# shellcheck disable=SC2034
start_server() {
  start server "$@"
  await server grep -q 'serving gRPC on' "$SCRATCH/server.log"
  SERVER=$(sed -n 's/.*serving gRPC on //p' "$SCRATCH/server.log")
  METRICS_URL=$(sed -n 's/.*serving metrics on //p' "$SCRATCH/server.log")
}

fetch() { curl --silent --fail --max-time 10 --noproxy '*' "$@"; }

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

# finish PID: waits for a program that `start` has started, and returns its exit code.
finish() {
  local index code=0
  wait "$1" 2>/dev/null || code=$?
  for index in "${!started[@]}"; do
    [[ ${started[index]} != "$1" ]] || unset "started[index]"
  done
  return "$code"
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
    sleep 0.02
  done
}

# For a server on free loopback ports.
# shellcheck disable=SC2034
FREE_PORTS=(--listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0)

# start_server COMMAND...: runs a vorhalt-server, and sets SERVER_PID, and from its log SERVER and
# METRICS_URL. The log's name is SERVER_NAME, or else server.
# shellcheck disable=SC2034
start_server() {
  local name=${SERVER_NAME:-server}
  start "$name" "$@"
  SERVER_PID=$!
  await "$name" grep -q 'serving gRPC on' "$SCRATCH/$name.log"
  SERVER=$(sed -n 's/.*serving gRPC on \([^ ,]*\).*/\1/p' "$SCRATCH/$name.log")
  METRICS_URL=$(sed -n 's/.*serving metrics on //p' "$SCRATCH/$name.log")
}

# start_prometheus CONFIGURATION: runs it on a free port, and sets PROMETHEUS to the URL of its API.
start_prometheus() {
  start prometheus prometheus --config.file="$1" --storage.tsdb.path="$SCRATCH/data" \
    --web.listen-address=127.0.0.1:0
  await prometheus grep -q 'Server is ready' "$SCRATCH/prometheus.log"
  await prometheus grep -q 'Listening on' "$SCRATCH/prometheus.log"
  PROMETHEUS=http://$(sed -n 's/.*Listening on.* address=//p' "$SCRATCH/prometheus.log")/api/v1
}

# has_data QUERY: whether that Prometheus answers with a number other than NaN.
has_data() {
  [[ $(fetch "$PROMETHEUS/query" --data-urlencode "query=$1") =~ \"value\":\[[0-9.]+,\"-?[0-9] ]]
}

fetch() { curl --silent --fail --max-time 10 --noproxy '*' "$@"; }

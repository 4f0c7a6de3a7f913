#!/usr/bin/env bash
# ./dev stress [NAME] [FLAG...]: measures real servers on loopback, and fails where a figure misses
# its limit. With no name it makes all the runs in RUNS. The flags say what `overload` sends, as for
# `vorhalt load`, or are the kinds that `neighbours` tries. DURATION sets the seconds of each part of
# `overload`, `neighbours`, `leaks` and `soak`. BIN names the bin folder of a finished build.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh

RUNS=(overload burst cancel replicas neighbours leaks soak)
[[ $# == 0 || " ${RUNS[*]} " == *" $1 "* ]] || die "there is no stress test '$1'; choose from: ${RUNS[*]}"
(($# <= 1)) || [[ $1 == overload || $1 == neighbours ]] || die "$1 takes no flags, but got: ${*:2}"
need_packages curl iproute2 jq
[[ -n ${BIN:-} ]] || build_programs
PATH=${BIN:-$PWD/build/release/bin}:$PATH
source scripts/background.sh
source scripts/stress_neighbours.sh

MAX_HEALTH_MS=50
MAX_MEMORY_MB=256
missed=0

calculate() { jq -n "$1"; }

# expect WHAT VALUE CONDITION, where the condition is as in "< 50".
expect() {
  local verdict=ok
  if [[ $(calculate "($2) != null and ($2) $3") != true ]]; then verdict=MISSED missed=1; fi
  printf '  %-7s %-56s %10s  must be %s\n' "$verdict" "$1" \
    "$(calculate "$2 | if . then . * 100 | round / 100 else . end")" "$3"
}

# split_cpus: sets `halves` to two lists for taskset, each with one half of this shell's CPUs.
split_cpus() {
  local cpus half
  mapfile -t cpus < <(taskset -cp $$ | sed 's/.* //' | tr , '\n' |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done)
  half=$((${#cpus[@]} / 2))
  ((half > 0)) || die "this needs two CPUs"
  halves=("$(IFS=, && echo "${cpus[*]:0:half}")" "$(IFS=, && echo "${cpus[*]:half}")")
}

declare -A loads
load_cpus=()

# begin NAME FLAG...: starts `vorhalt load` on SERVER, and returns when it sends.
begin() {
  local name=$1
  shift
  start "$name" "${load_cpus[@]}" vorhalt load --json --server "$SERVER" "$@"
  loads[$name]=$!
  await "$name" grep -q '^Loading' "$SCRATCH/$name.log"
}

# conclude NAME...: waits for these runs. Failed calls are for `expect` to judge.
conclude() {
  local name
  for name; do
    finish "${loads[$name]}" || (($? == 1)) || die "$(cat "$SCRATCH/$name.log")"
  done
}

interrupt() {
  local name
  for name; do kill "${loads[$name]}"; done
  conclude "$@"
}

run() {
  begin "$@"
  conclude "$1"
}

# figure NAME JQ_FILTER: from that run's report.
figure() { sed -n '/^{/,/^}/p' "$SCRATCH/$1.log" | jq -rc "$2"; }

show() {
  printf '  %s: ' "$1"
  figure "$1" '"\(.ok) of \(.calls) calls ok in \(.seconds) s, \(.shots_per_second) shots/s, "
    + "p50 \(.latency_ms.p50) ms, p99 \(.latency_ms.p99) ms, errors \(.errors)"'
}

# memory VmRSS|VmHWM: the server's resident memory or its peak, in MB.
memory() { awk -v key="$1:" '$1 == key { print $2 * 1024 / 1e6 }' "/proc/$SERVER_PID/status"; }

# expect_composure NAME: what must hold under any load, after that run and the run `health`.
expect_composure() {
  show "$1"
  show health
  expect "calls that failed other than by a refusal" \
    "$(figure "$1" '.failed - (.errors.RESOURCE_EXHAUSTED // 0) - (.errors.BACKED_OFF // 0)')" "== 0"
  expect "failed health checks" "$(figure health .failed)" "== 0"
  expect "median health check, ms" "$(figure health .latency_ms.p50)" "< $MAX_HEALTH_MS"
  expect "peak memory, MB" "$(memory VmHWM)" "< $MAX_MEMORY_MB"
}

overload() {
  local seconds=${DURATION:-60} peak=0 open rate light flag plain=() halves load_cpus
  if (($# == 0)); then
    overload --call batch --shots drag --rows 8192 --connections 4
    stop_all
    overload --call stream --shots drag --rows 1024 --connections 4
    stop_all
    overload --call stream --shots drag --rows 1024 --connections 4 --backoff
    stop_all
    overload --call batch --shots drag --rows 1024 --connections 4 --backoff
    stop_all
    set -- --call batch --shots mixed --rows 256 --connections 4 --backoff
  fi
  # The peak is found without backing off.
  for flag; do [[ $flag == --backoff ]] || plain+=("$flag"); done
  echo "Twice the capacity for $seconds s: $*"
  # Otherwise a generator that sends twice as much takes that from the server.
  split_cpus
  load_cpus=(taskset -c "${halves[1]}")
  start_server taskset -c "${halves[0]}" vorhalt-server "${FREE_PORTS[@]}"
  run pair --call batch --shots drag --rows 8192 --burst 2
  expect "batches of 8,192 drag rows admitted at once, idle" "$(figure pair .ok)" "== 2"

  for open in $((2 * $(nproc))) $((8 * $(nproc))); do
    run peak "${plain[@]}" --concurrency "$open" --duration 4
    show peak
    peak=$(calculate "[$peak, $(figure peak .calls_per_second)] | max")
  done
  light=("$@" --rate "$(calculate "$peak / 4")" --duration 2)
  run before "${light[@]}"

  # An answer that takes over a second does not count as useful.
  begin overload "$@" --rate "$(calculate "2 * $peak")" --duration "$seconds" --timeout 1
  begin health --call health --rate 20 --duration "$seconds"
  conclude overload
  run after "${light[@]}"
  conclude health

  expect_composure overload
  rate=$(figure overload .calls_per_second)
  expect "useful throughput, % of the peak of $peak calls/s" "100 * $rate / $peak" "> 80"
  show before
  show after
  expect "seconds from the overload's end to a light load" \
    "$(figure after .start_time) - $(figure overload .start_time) - $seconds" "< 1"
  expect "calls of the light load that failed" "$(figure after .failed)" "== 0"
  expect "its median, as a multiple of that before" \
    "$(figure after '.latency_ms.p50 // 1e9') / $(figure before .latency_ms.p50)" "< 2"
}

burst() {
  local connections
  for connections in 1 100; do
    echo "1,500 batches of 8,192 drag rows at once, with --connections $connections"
    start_server vorhalt-server "${FREE_PORTS[@]}"
    begin burst --call batch --shots drag --rows 8192 --burst 1500 --connections "$connections" \
      --timeout 60
    # Only within the burst, so that no quiet time lowers the median.
    begin health --call health --rate 100 --duration 120
    conclude burst
    interrupt health
    expect_composure burst
    expect "batches answered" "$(figure burst .ok)" ">= 2"
    stop_all
  done
}

# The server's CPU time so far, in milliseconds, with that of the threads that have ended.
cpu_ms() { fetch "$METRICS_URL" | awk '$1 == "process_cpu_seconds_total" { print $2 * 1000 }'; }

is_working() { fetch "$METRICS_URL" | awk '$1 == "vorhalt_work_in_flight_seconds" { exit $2 == 0 }'; }

cancel() {
  local slow caller before
  # A turret that takes minutes, with two million steps in each flight: about a second of work.
  slow=(vorhalt lob --least_speed --gravity "0,-9.81,0" --target "60,0,0" --mass 1 --drag_factor 1e-4
    --integrator semi_implicit_euler --frame_time 3.1e-6 --max_flight_time 6
    --yaw_degrees_per_second 0.5 --target_velocity "0.01,0,0")
  echo "A costly call that nobody waits for"
  start_server vorhalt-server "${FREE_PORTS[@]}"
  before=$(cpu_ms)
  "${slow[@]}" --server "$SERVER" --timeout 60 >/dev/null || true
  expect "CPU for the whole call, ms" "$(cpu_ms) - $before" "> 300"

  "${slow[@]}" --server "$SERVER" --timeout 0.1 &>/dev/null || true
  before=$(cpu_ms)
  # The time in which it could run on.
  sleep 1
  expect "CPU after its deadline, ms" "$(cpu_ms) - $before" "< 30"

  start caller "${slow[@]}" --server "$SERVER" --timeout 60
  caller=$!
  await caller is_working
  before=$(cpu_ms)
  kill -9 "$caller"
  finish "$caller" || true
  sleep 1
  expect "CPU after its caller has gone, ms" "$(cpu_ms) - $before" "< 30"
}

leaks() {
  local seconds=${DURATION:-600} samples=() end name early late
  echo "A mixed load for $seconds s"
  start_server vorhalt-server "${FREE_PORTS[@]}"
  begin unary --call unary --rate 300 --duration "$seconds"
  begin batch --call batch --rows 2048 --rate 10 --duration "$seconds"
  begin stream --call stream --rate 120 --connections 2 --duration "$seconds"
  begin chance --call chance --rate 5 --duration "$seconds"
  for ((end = SECONDS + seconds; SECONDS < end; )); do
    # The period at which memory is sampled.
    sleep 1
    samples+=("$(memory VmRSS)")
    # Connections that come and go, and scrapes.
    vorhalt health --server "$SERVER" >/dev/null
    fetch "$METRICS_URL" >/dev/null
  done
  conclude unary batch stream chance
  for name in unary batch stream chance; do
    show "$name"
    expect "failed calls" "$(figure "$name" .failed)" "== 0"
  done
  local tenths
  tenths=$(printf '%s\n' "${samples[@]}" | jq -sc '(length / 10) as $n | [range(10) as $i
    | .[($i * $n | floor):(($i + 1) * $n | ceil)] | sort | .[length / 2 | floor] * 10 | round / 10]')
  echo "  median memory in each tenth of the run, MB: $tenths"
  early=$(calculate "${tenths}[2]") late=$(calculate "${tenths}[9]")
  expect "growth from the third tenth to the last, %" "100 * ($late / $early - 1)" "< 5"
  expect "peak memory, MB" "$(memory VmHWM)" "< $MAX_MEMORY_MB"
}

# start_replica INDEX COMMAND...: on the port that it had before, if any.
start_replica() {
  local SERVER
  SERVER_NAME=replica$1 start_server "${@:2}" "${FREE_PORTS[@]}" \
    --listen="${addresses[$1]:-127.0.0.1:0}"
  addresses[$1]=$SERVER pids[$1]=$SERVER_PID metrics[$1]=$METRICS_URL
}

# is_loaded INDEX: whether that replica has answered 100 single shots.
is_loaded() {
  fetch "${metrics[$1]}" |
    awk '/^vorhalt_shots_total.*kind="intercept"/ { shots += $NF } END { exit shots < 100 }'
}

# has_connections INDEX COUNT: whether at least so many are open to that replica.
has_connections() {
  local port=${addresses[$1]##*:}
  (($(ss --no-header --tcp --numeric state established "dport = :$port" | wc -l) >= $2))
}

replicas() {
  local addresses=() pids=() metrics=() fault i name code
  for fault in "a rolling restart" "kill -9"; do
    echo "Three replicas under load, and $fault"
    for i in 0 1 2; do start_replica "$i" vorhalt-server; done
    SERVER=ipv4:${addresses[0]},${addresses[1]},${addresses[2]}
    begin unary --call unary --rate 1000 --duration 120
    begin batch --call batch --rows 2048 --rate 30 --duration 120
    begin stream --call stream --rate 360 --connections 6 --duration 120
    for i in 0 1 2; do
      await "replica$i" is_loaded "$i"
      if [[ $fault == kill* ]]; then
        kill -9 "${pids[i]}"
        finish "${pids[i]}" || true
      else
        kill "${pids[i]}"
        code=0
        finish "${pids[i]}" || code=$?
        expect "exit code of replica $i" "$code" "== 0"
      fi
      start_replica "$i" vorhalt-server
      # The next one may end only when every connection of the three loads is back on this one.
      await "replica$i" has_connections "$i" $((1 + 1 + 6))
      await "replica$i" is_loaded "$i"
    done
    interrupt unary batch stream
    for name in unary batch stream; do
      show "$name"
      expect "lost calls" "$(figure "$name" .failed)" "== 0"
    done
    echo "  streamed batches that were sent again: $(figure stream .resent)"
    stop_all
  done
}

if (($# > 0)); then
  "$@"
else
  for test in "${RUNS[@]}"; do
    "$test"
    stop_all
  done
fi
((missed == 0)) || die "a figure missed its limit"

# shellcheck shell=bash
# The runs of stress.sh in which a game shares its servers with careless callers. Sourced from there.

# tests/load/neighbour.cc says what each does.
NEIGHBOURS=(long worlds terrain streams unread slow endless levels)
GAME=(--call stream --shots drag --rows 256 --rate 60)
TICK_SECONDS=0.01667
MAX_SHARED_MEMORY_MB=512

# Sets `neighbour` to the command. A real neighbour has its own machine, so this one yields the CPU.
need_neighbour() {
  if [[ -z ${BIN:-} ]]; then
    need_lists test
    configure release -DVORHALT_BUILD_TESTS=ON
    cmake --build build/release -j "$JOBS" --target neighbour
  fi
  neighbour=(nice -n 19 build/release/tests/bin/neighbour)
  [[ -x ${neighbour[-1]} ]] || die "${neighbour[-1]} is missing; ./dev test builds it"
}

# missed_share NAME: the percentage of that game's ticks that were late or lost.
missed_share() { figure "$1" '100 * .failed / .calls'; }

# finish_neighbour NAME PID: waits for it, and shows how its calls ended.
finish_neighbour() {
  finish "$2" || die "$(cat "$SCRATCH/$1.log")"
  echo "  $1: $(tail -n 1 "$SCRATCH/$1.log")"
}

neighbours() {
  local seconds=${DURATION:-20} kind alone pid neighbour
  (($# > 0)) || set -- "${NEIGHBOURS[@]}"
  need_neighbour
  echo "A game of 60 Hz for $seconds s, alone"
  start_server vorhalt-server "${FREE_PORTS[@]}" --workers=2
  run game "${GAME[@]}" --timeout $TICK_SECONDS --duration "$seconds"
  show game
  alone=$(calculate "$(missed_share game) * 100 | round / 100")
  for kind; do
    stop_all
    echo "The same beside the neighbour '$kind'"
    start_server vorhalt-server "${FREE_PORTS[@]}" --workers=2
    start "$kind" "${neighbour[@]}" "$kind" "$SERVER" $((seconds + 2))
    pid=$!
    await "$kind" grep -q Misbehaving "$SCRATCH/$kind.log"
    # The neighbour's head start, so that the game has to get in.
    sleep 1
    run game "${GAME[@]}" --timeout $TICK_SECONDS --duration "$seconds"
    show game
    finish_neighbour "$kind" "$pid"
    expect "late or lost ticks, %; alone $alone" "$(missed_share game)" "<= $alone + 3"
    expect "peak memory, MB" "$(memory VmHWM)" "< $MAX_SHARED_MEMORY_MB"
  done
}

# Two replicas, which are stopped in turn by SIGTERM and by SIGKILL, with every neighbour on each.
soak() {
  # shellcheck disable=SC2034 # start_replica fills in metrics.
  local seconds=${DURATION:-600} addresses=() pids=() metrics=() neighbour
  local end i kind name pause restarts=0 peak=0 code
  local -A neighbour_pids
  need_neighbour
  echo "A game on two replicas for $seconds s, with every neighbour and restarts"
  for i in 0 1; do start_replica $i --workers=2; done
  SERVER=ipv4:${addresses[0]},${addresses[1]}
  # A tick is lost if it gets no right answer within a second. The second game counts the late ones.
  begin game "${GAME[@]}" --timeout 1 --duration "$seconds"
  begin punctual "${GAME[@]}" --timeout $TICK_SECONDS --duration "$seconds"
  end=$((SECONDS + seconds))
  for i in 0 1; do
    for kind in "${NEIGHBOURS[@]}"; do
      start "$kind$i" "${neighbour[@]}" "$kind" "${addresses[i]}" "$seconds"
      neighbour_pids[$kind$i]=$!
    done
  done

  pause=$((seconds / 5 < 60 ? seconds / 5 + 1 : 60))
  while ((SECONDS + pause < end)); do
    sleep "$pause"
    i=$((restarts % 2))
    peak=$(calculate "[$peak, $(SERVER_PID=${pids[i]} memory VmHWM)] | max")
    if ((++restarts % 4 < 2)); then
      echo "  $((SECONDS + seconds - end)) s: SIGTERM to replica $i"
      kill "${pids[i]}"
      code=0
      finish "${pids[i]}" || code=$?
      expect "exit code of replica $i" "$code" "== 0"
    else
      echo "  $((SECONDS + seconds - end)) s: SIGKILL to replica $i"
      kill -9 "${pids[i]}"
      finish "${pids[i]}" || true
    fi
    echo "  $((SECONDS + seconds - end)) s: it has ended"
    start_replica $i --workers=2
  done

  conclude game punctual
  for i in 0 1; do peak=$(calculate "[$peak, $(SERVER_PID=${pids[i]} memory VmHWM)] | max"); done
  for name in "${!neighbour_pids[@]}"; do finish_neighbour "$name" "${neighbour_pids[$name]}"; done
  show game
  show punctual
  expect "restarts" "$restarts" ">= 2"
  expect "lost ticks" "$(figure game .failed)" "== 0"
  expect "peak memory of a replica, MB" "$peak" "< $MAX_SHARED_MEMORY_MB"
}

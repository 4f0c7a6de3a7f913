# shellcheck shell=bash
# The runs of stress.sh in which a game shares its servers with careless callers. Sourced from there.

# tests/load/neighbour.cc says what each does.
NEIGHBOURS=(long worlds terrain streams unread slow endless levels)
GAME=(--call stream --shots drag --rows 256 --rate 60)
TICK_SECONDS=0.01667
MAX_SHARED_MEMORY_MB=512
# The seconds that the soak's neighbours get to make their requests before the games begin.
HEAD_START=20

CALLERS=${BIN:-build/release/bin}/../tests/bin

# need_callers NAME...: these programs of tests/load.
need_callers() {
  local name
  if [[ -z ${BIN:-} ]]; then
    need_lists test
    configure release -DVORHALT_BUILD_TESTS=ON
    cmake --build build/release -j "$JOBS" --target "$@"
  fi
  for name; do [[ -x $CALLERS/$name ]] || die "$CALLERS/$name is missing; ./dev test or conda builds it"; done
}

# missed_share NAME: the percentage of that game's ticks that were late or lost.
missed_share() { figure "$1" '100 * .failed / .calls'; }

# finish_neighbour NAME PID: waits for it, and shows how its calls ended.
finish_neighbour() {
  finish "$2" || die "$(cat "$SCRATCH/$1.log")"
  echo "  $1: $(tail -n 1 "$SCRATCH/$1.log")"
}

neighbours() {
  local seconds=${DURATION:-20} kind alone pid
  (($# > 0)) || set -- "${NEIGHBOURS[@]}"
  need_callers neighbour
  echo "A game of 60 Hz for $seconds s, alone"
  start_server vorhalt-server "${FREE_PORTS[@]}" --workers=2
  run game "${GAME[@]}" --timeout $TICK_SECONDS --duration "$seconds"
  show game
  alone=$(calculate "$(missed_share game) * 100 | round / 100")
  for kind; do
    stop_all
    echo "The same beside the neighbour '$kind'"
    start_server vorhalt-server "${FREE_PORTS[@]}" --workers=2
    start "$kind" "$CALLERS/neighbour" "$kind" "$SERVER" $((seconds + 2))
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

# Each replica has its own half of the CPUs, as it would have its own machine.
start_soak_replica() {
  start_replica "$1" taskset -c "${halves[$1]}" vorhalt-server --workers=2
}

# expect_no_loss NAME: shows the seconds in which that game lost ticks and why, and judges their sum.
expect_no_loss() {
  grep -E '^ *[0-9]+ s .* [1-9][0-9]* failed|^[A-Z_]+ +[0-9]+  ' "$SCRATCH/$1.log" || true
  expect "lost ticks of $1, of $(figure "$1" .calls)" "$(figure "$1" .failed)" "== 0"
}

# Two replicas, which are stopped in turn by SIGTERM and by SIGKILL, with every neighbour on each.
soak() {
  # shellcheck disable=SC2034 # start_replica fills in metrics.
  local seconds=${DURATION:-600} addresses=() pids=() metrics=() halves
  local end i kind name pause restarts=0 peak=0 code level_game own
  local -A neighbour_pids
  need_callers neighbour level_game
  echo "Three games on two replicas for $seconds s, with every neighbour and restarts"
  split_cpus
  for i in 0 1; do start_soak_replica $i; done
  SERVER=ipv4:${addresses[0]},${addresses[1]}
  for i in 0 1; do
    for kind in "${NEIGHBOURS[@]}"; do
      start "$kind$i" taskset -c "${halves[i]}" "$CALLERS/neighbour" "$kind" "${addresses[i]}" \
        $((seconds + HEAD_START))
      neighbour_pids[$kind$i]=$!
    done
  done
  for name in "${!neighbour_pids[@]}"; do await "$name" grep -q Misbehaving "$SCRATCH/$name.log"; done

  # A tick is lost if it gets no right answer within a second. `punctual` counts the late ones.
  start level_game "$CALLERS/level_game" "$SERVER" "$seconds"
  level_game=$!
  await level_game grep -q Playing "$SCRATCH/level_game.log"
  begin game "${GAME[@]}" --timeout 1 --duration "$seconds"
  begin punctual "${GAME[@]}" --timeout $TICK_SECONDS --duration "$seconds"
  end=$((SECONDS + seconds))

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
      # Its connections close only when its background threads have freed its memory. Its neighbours,
      # who have nobody to call meanwhile, would make that last a second by taking its CPU.
      own=()
      for kind in "${NEIGHBOURS[@]}"; do own+=("${neighbour_pids[$kind$i]}"); done
      kill -9 "${pids[i]}"
      kill -STOP "${own[@]}"
      finish "${pids[i]}" || true
      kill -CONT "${own[@]}"
    fi
    echo "  $((SECONDS + seconds - end)) s: it has ended"
    start_soak_replica $i
  done

  conclude game punctual
  finish "$level_game" || die "$(cat "$SCRATCH/level_game.log")"
  for i in 0 1; do peak=$(calculate "[$peak, $(SERVER_PID=${pids[i]} memory VmHWM)] | max"); done
  for name in "${!neighbour_pids[@]}"; do finish_neighbour "$name" "${neighbour_pids[$name]}"; done
  show game
  show punctual
  echo "  level_game: $(figure level_game .late) ticks late"
  expect "restarts" "$restarts" ">= 2"
  expect_no_loss game
  expect_no_loss level_game
  expect "peak memory of a replica, MB" "$peak" "< $MAX_SHARED_MEMORY_MB"
}

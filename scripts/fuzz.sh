#!/usr/bin/env bash
# ./dev fuzz [SECONDS [CALL...]]: runs libFuzzer under ASan and UBSan on each call of
# tests/fuzz/corpus, for SECONDS of CPU time each (default 600). With 0 it only builds.
# What it learns is kept in build/fuzz/corpus, and the next run goes on from there.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/install.sh
source scripts/build.sh

seconds=${1:-600}
shift || true
[[ $seconds =~ ^[0-9]+$ ]] || die "SECONDS is '$seconds'; it must be a whole number"
calls=("$@")
((${#calls[@]} > 0)) || mapfile -t calls < <(basename -s .txt tests/fuzz/corpus/*.txt)
for call in "${calls[@]}"; do
  [[ -f tests/fuzz/corpus/$call.txt ]] || die "there is no tests/fuzz/corpus/$call.txt"
done

need_lists build test fuzz
CC=clang-14 CXX=clang++-14 configure fuzz -DVORHALT_BUILD_TESTS=ON -DVORHALT_BUILD_FUZZER=ON \
  -DCMAKE_BUILD_TYPE=Fuzz "-DCMAKE_CXX_FLAGS_FUZZ=-O1 -gline-tables-only -DNDEBUG" \
  -DVORHALT_SANITIZERS=address,undefined,float-cast-overflow
cmake --build build/fuzz -j "$JOBS" --target fuzzer
((seconds > 0)) || exit 0

# figure NAME LOG: one of the figures with which a run ends.
figure() { awk -v name="stat::$1:" '$1 == name { print $2 }' "$2"; }

failed=0
for call in "${calls[@]}"; do
  corpus=build/fuzz/corpus/$call
  log=build/fuzz/$call.log
  mkdir -p "$corpus"
  awk -v RS= -v to="$corpus/seed-" '{ print > (to NR); close(to NR) }' "tests/fuzz/corpus/$call.txt"
  echo "Fuzzing $call for $seconds s of CPU time; the log is $log"
  if UBSAN_OPTIONS=print_stacktrace=1 build/fuzz/tests/bin/fuzzer "--call=$call" \
    "--cpu_seconds=$seconds" -timeout=0 -report_slow_units=86400 -max_len=8192 -reload=0 \
    -entropic_scale_per_exec_time=1 -print_final_stats=1 "-artifact_prefix=build/fuzz/$call-" \
    "$corpus" 2>"$log" && [[ $(figure faults "$log") == 0 ]]; then
    echo "  $(figure number_of_executed_units "$log") requests in $(figure cpu_seconds "$log") s," \
      "of which $(figure answered "$log") passed the checks. No fault."
  else
    failed=1
    grep -m 5 -A 1 '^# FAULT' "$log" || tail -n 60 "$log"
  fi
done
((failed == 0)) || die "the fuzzer found faults; add each request to tests/fuzz/corpus with its fix"

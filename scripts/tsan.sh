#!/usr/bin/env bash
# Runs the tests of the server's pool, queue and budgets under ThreadSanitizer. They are built on
# their own, since it reports false races in the prebuilt gRPC and Abseil. Flags go to GoogleTest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/install.sh

need_packages g++ libgtest-dev
mkdir -p build/tsan
# As one file, which compiles several times as fast.
printf '#include "%s"\n' \
  server/{admission,memory_budget,output_queue,pool,read_limiter,transfer_monitor}.cc \
  tests/server/{admission,output_queue,pool,sharing,transfer_monitor}_test.cc >build/tsan/all.cc
"${CXX:-g++}" -std=c++20 -fsanitize=thread -g1 -I. build/tsan/all.cc -lgtest_main -lgtest -pthread \
  -o build/tsan/scheduling_test

# GCC 12's runtime cannot start where the kernel randomizes addresses widely.
launcher=(setarch -R)
"${launcher[@]}" true 2>/dev/null || launcher=()
TSAN_OPTIONS=${TSAN_OPTIONS:-halt_on_error=1} "${launcher[@]}" build/tsan/scheduling_test \
  --gtest_brief=1 "$@"

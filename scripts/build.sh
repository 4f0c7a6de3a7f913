# shellcheck shell=bash
# Configures, builds and tests. Sourced from the top of the checkout, after install.sh.

JOBS=${JOBS:-$(nproc)}

# Tests that are slow under the sanitizers and run no code that the rest do not: counts of hits,
# hashes, large sizes, and the same questions under further step rules.
SLOW_REPEATS='Dodgers|Players|ShortHistories|MeetsTheWantedChance|Arena.ShotsAtTargets|DigestTest'
SLOW_REPEATS+='|AMillionTriangles|ClientCalls.TheLargest|HasNoWrongVerdict/[A-Za-z]*1'
SLOW_REPEATS+='|(Repeatability|Batch|Kernel)Test.*/Capped|Level/.*/(Box2d|Rapier|Unreal|Godot|Physx|.*Euler)'
SLOW_REPEATS+='|Engines/.*/(Jolt|Rapier|Havok)|FitOfEngine|FitSweep'
SLOW_REPEATS+='|Screening.*/(Damped|Capped)|RigidBallInBullet|CountsTowardsTheWanted'
SLOW_REPEATS+='|MotorAlongTheVelocityThatIgnores|AllowsForNoiseOnly|DoesNotExplainHoming'
SLOW_REPEATS+='|Work.IsBounded|EveryField.OfABounce|Arena.ShotsHit|KeepsWhatIsUndecided|RocketAccuracy'
SLOW_REPEATS+='|ATurretThatCannotBeFollowed|WaitForTheTurret/Damped|RocketNearMisses|InRareDraws'

# configure KIND OPTION...: sets up build/KIND, where KIND is release, sanitize, clang or lint.
configure() {
  local kind=$1 dir=build/$1
  shift
  local options=(--log-level=WARNING -DVORHALT_BUILD_TESTS=OFF -DVORHALT_BUILD_BENCHMARKS=OFF)
  [[ -f $dir/CMakeCache.txt ]] || options+=(-G Ninja)
  if have ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if in_ci; then options+=(-DVORHALT_WERROR=ON); fi
  case $kind in
    release) options+=(-DCMAKE_BUILD_TYPE=Release) ;;
    # Line tables are all that a report needs. Debian's Abseil and gRPC are built with NDEBUG.
    sanitize) options+=(-DCMAKE_BUILD_TYPE=Sanitize "-DCMAKE_CXX_FLAGS_SANITIZE=-Og -g1 -DNDEBUG"
      "-DVORHALT_SANITIZERS=address,undefined,float-cast-overflow") ;;
    clang) options+=(-DCMAKE_BUILD_TYPE=Release -DVORHALT_BUILD_SERVICE=OFF
      -DCMAKE_C_COMPILER=clang-14 -DCMAKE_CXX_COMPILER=clang++-14) ;;
    # clang-tidy cannot read GCC's precompiled headers.
    lint) options+=(-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON) ;;
  esac
  cmake -S . -B "$dir" "${options[@]}" "$@" >/dev/null
}

build_programs() {
  need_lists build
  configure release
  cmake --build build/release -j "$JOBS"
}

# run_tests KIND CTEST_FLAG...
run_tests() {
  local kind=$1 timeout=300
  shift
  [[ ${VORHALT_FULL:-} != 1 ]] || timeout=0
  need_lists build test
  need_node_engines
  want_tool grpcurl "the tests that call the server with grpcurl" || true
  configure "$kind" -DVORHALT_BUILD_TESTS=ON -DVORHALT_TEST_TIMEOUT=$timeout
  cmake --build "build/$kind" -j "$JOBS"
  UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1} \
    ctest --test-dir "build/$kind" -j "$JOBS" --output-on-failure --no-tests=error --progress "$@"
}

compare_clang() {
  need_lists build test
  need_packages clang-14
  configure clang -DVORHALT_BUILD_TESTS=ON
  cmake --build build/clang -j "$JOBS" --target digest_test
  build/clang/tests/bin/digest_test --gtest_brief=1
}

# run_benchmarks [NAME] FLAG...
run_benchmarks() {
  local name names=(solver server)
  if [[ ${1:--} != -* ]]; then
    [[ -n $(find tests -name "$1_bench.cc") ]] || die "there is no benchmark '$1'; see ./dev help"
    names=("$1")
    shift
  fi
  need_lists build bench
  configure release -DVORHALT_BUILD_BENCHMARKS=ON
  cmake --build build/release -j "$JOBS" --target "${names[@]/%/_bench}"
  for name in "${names[@]}"; do
    "build/release/tests/bin/${name}_bench" "$@"
    echo
  done
}

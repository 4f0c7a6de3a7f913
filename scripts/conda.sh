#!/usr/bin/env bash
# ./dev conda [FLAG...]: builds against conda-forge's current gRPC, Protobuf and Abseil in
# build/conda, and runs the tests of all that uses them. Flags go to CTest. For the stress runs
# against it: BIN=build/conda/bin ./dev stress
set -euo pipefail
source scripts/install.sh
source scripts/build.sh

have micromamba || die "this needs micromamba"
need_lists build test
want_tool grpcurl "the tests that call the server with grpcurl" || true
prefix=$TOOLS/grpc
verb=create
[[ ! -d $prefix/conda-meta ]] || verb=update
micromamba "$verb" -y -q -p "$prefix" --override-channels -c conda-forge libgrpc

# These libraries need the newer libstdc++ that lies beside them.
configure conda -DCMAKE_BUILD_TYPE=Release -DVORHALT_BUILD_TESTS=ON -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_EXE_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib"
rooms=(client e2e game load proto server)
targets=(vorhalt vorhalt-server)
for room in "${rooms[@]}"; do targets+=("tests/$room/all"); done
cmake --build build/conda -j "$JOBS" --target "${targets[@]}" -- -k 0
[[ $(ldd build/conda/bin/vorhalt-server) == *"$prefix/lib/libgrpc++"* ]] ||
  die "the server is not linked to the gRPC in $prefix"

failed=()
for room in "${rooms[@]}"; do
  ctest --test-dir "build/conda/tests/$room" -j "$JOBS" --output-on-failure --no-tests=error \
    --progress "$@" || failed+=("$room")
done
((${#failed[@]} == 0)) || die "tests failed in: ${failed[*]}"
echo "It builds and passes against $(basename "$prefix"/conda-meta/libgrpc-*.json .json)."

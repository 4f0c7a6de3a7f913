#!/usr/bin/env bash
# Builds and checks the npm package. Run it from the top of the checkout.
#
#   build    The package, unpacked, in build/web/client/npm
#   pack     build/sdk/vorhalt-VERSION.tgz
#   page     The playground, in build/web/playground.html
#   check    Pack, install that into a new project, and aim a shot in a level
#   test     The tests of the package and the playground. VORHALT_SERVER names a built server
#   bench    Times calls in process and through a server
#   digest   The core's pinned hashes, under Node
#   lint     Prettier, ESLint, tsc and clang-tidy, on the package and the playground
#   format   Prettier, in place
set -euo pipefail
source scripts/install.sh
source scripts/build.sh

# The work is done in a copy, which keeps generated and fetched code out of the checkout.
COPY=$PWD/build/web
PACKAGE=$COPY/client/npm
VERSION=$(sed -n 's/^project(vorhalt VERSION \([^ ]*\).*/\1/p' CMakeLists.txt)
TARBALL=$PWD/build/sdk/vorhalt-$VERSION.tgz
EMSCRIPTEN=$TOOLS/emscripten
# Emscripten's own Binaryen is too old for it, and Debian's Highway has no doubles in WebAssembly.
export EM_BINARYEN_ROOT=$TOOLS/binaryen
PATH=$COPY/node_modules/.bin:$PATH:$EMSCRIPTEN/bin

# need_environment FOLDER PACKAGE...
need_environment() {
  local folder=$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
  have micromamba || die "this needs micromamba, to install $* from conda-forge"
  echo "Installing $*"
  micromamba create -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2
  echo "$*" >"$folder/installed"
}

need_emscripten() {
  need_environment "$EMSCRIPTEN" emscripten=4.0.9
  need_environment "$EM_BINARYEN_ROOT" binaryen=121 libhwy=1.4
}

need_node_tools() {
  local from=client/npm/tools
  # Debian 12's Node is too old. Emscripten brings a newer one along.
  if ! node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; then
    need_emscripten
    PATH=$EMSCRIPTEN/bin:$PATH
  fi
  cmp -s $from/package-lock.json "$COPY/installed.json" && return
  mkdir -p "$COPY"
  cp $from/{.npmrc,package.json,package-lock.json} "$COPY"
  (cd "$COPY" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  ln -s ../client/npm "$COPY/node_modules/vorhalt"
  cp $from/package-lock.json "$COPY/installed.json"
}

# Copies the sources, and adds what follows from the contract.
generate() {
  need_lists web
  need_node_tools
  rm -rf "${COPY:?}"/{client,tests}
  cp -r --parents client/{npm,playground} tests/{npm,playground,data} tests/fuzz/corpus \
    tests/server/certificates.sh "$COPY"
  protoc -I proto --include_source_info -o "$COPY/contract.binpb" proto/vorhalt/v1/*.proto
  node "$PACKAGE/tools/generate.js" "$COPY/contract.binpb" "$VERSION" "$COPY/generated"
  mkdir "$PACKAGE/src/generated"
  cp "$COPY"/generated/*.ts "$PACKAGE/src/generated"
}

# compile TARGET [OPTION...]
compile() {
  local target=$1 werror=OFF
  shift
  need_emscripten
  if in_ci; then werror=ON; fi
  cmake -S client/npm/wasm -B build/wasm -G Ninja -Wno-dev --log-level=WARNING \
    --toolchain "$EMSCRIPTEN"/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake \
    -DCMAKE_BUILD_TYPE=Release -DVORHALT_WERROR=$werror -DVORHALT_GENERATED="$COPY/generated" \
    -DVORHALT_HIGHWAY_HEADERS="$EM_BINARYEN_ROOT/include" "$@" >/dev/null
  cmake --build build/wasm -j "$JOBS" --target "$target"
}

build() {
  generate
  compile vorhalt
  tsc --project "$PACKAGE"
  local dist=$PACKAGE/dist sources=("$EMSCRIPTEN"/lib/emscripten-*)
  install -m 644 build/wasm/vorhalt.wasm "$dist"
  echo "export default \"$(base64 -w 0 "$dist/vorhalt.wasm")\";" >"$dist/wasm.js"
  mkdir "$dist/licenses"
  cp "${sources[0]}/LICENSE" "$dist/licenses/emscripten.txt"
  cp "${sources[0]}/system/lib/libc/musl/COPYRIGHT" "$dist/licenses/musl.txt"
  cp "${sources[0]}/system/lib/libcxx/LICENSE.TXT" "$dist/licenses/apache-2.0-and-llvm.txt"
  (cd "$PACKAGE" && npm pkg set version="$VERSION")
}

pack() {
  build
  mkdir -p build/sdk
  npm pack "$PACKAGE" --pack-destination build/sdk --loglevel=error >/dev/null
  echo "The npm package is ${TARBALL#"$PWD"/}."
}

bundle_page() { node "$COPY/client/playground/build.js" "$COPY/playground.html"; }

# run_node_tests FILE...: relative to the copy.
run_node_tests() {
  (cd "$COPY" && VORHALT_TARBALL=$TARBALL node --test --test-reporter=spec "$@")
}

need_server() {
  if [[ -z ${VORHALT_SERVER:-} ]]; then
    need_lists build
    [[ -f build/release/build.ninja ]] || configure release
    cmake --build build/release -j "$JOBS" --target vorhalt-server
  fi
  VORHALT_SERVER=$(realpath "${VORHALT_SERVER:-build/release/bin/vorhalt-server}")
  export VORHALT_SERVER
}

test_all() {
  need_server
  need_lists web
  # Installing Chromium takes about as long as the build, and leaves the processor mostly idle.
  if have chromium; then need_packages openssl; else need_packages openssl chromium; fi &
  pack
  wait $!
  bundle_page
  run_node_tests tests/{npm,playground}/*.test.js
}

bench() {
  need_server
  build
  node "$COPY/tests/npm/bench.js"
}

digest() {
  need_lists web
  need_packages googletest libboost-dev
  compile digest_test -DVORHALT_WASM_DIGEST=ON
  node build/wasm/digest/digest_test.cjs --gtest_brief=1
}

# prettify FLAG
prettify() {
  need_node_tools
  prettier --print-width 100 --log-level warn "$1" \
    'client/{npm,playground}/**/*.{ts,js}' 'tests/{npm,playground}/*.js'
}

lint() {
  generate
  echo "prettier, eslint and tsc, on the npm package and the playground"
  prettify --check
  tsc --project "$PACKAGE"
  tsc --project "$PACKAGE/tools"
  tsc --project "$COPY/client/playground"
  (cd "$COPY" && eslint --config client/npm/tools/eslint.config.js client tests)
  echo "clang-tidy, on the WebAssembly module"
  need_packages clang-tidy-22
  printf '%s\0' client/npm/wasm/*.cc | xargs -0 -P "$JOBS" -I {} clang-tidy-22 --quiet {} -- \
    -std=c++20 -Icore/include -Iclient/npm/wasm -isystem "$COPY/generated"
}

case ${1:-} in
  build | pack | bench | digest | lint) "$1" ;;
  check)
    pack
    run_node_tests tests/npm/install.test.js
    ;;
  page)
    build
    bundle_page
    ;;
  test) test_all ;;
  format) prettify --write ;;
  *) die "give one of build, pack, page, check, test, bench, digest, lint and format" ;;
esac

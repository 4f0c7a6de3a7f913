#!/usr/bin/env bash
# ./dev package [--no_check]: builds the .deb into build/package. Then, outside the checkout, a
# shot is solved by the installed package, which is removed again, and by FetchContent projects.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh
source scripts/background.sh
[[ $* == "" || $* == --no_check ]] || die "./dev package takes only --no_check, but got: $*"

build_programs
need_lists package
rm -rf build/package
cpack --config build/release/CPackConfig.cmake -B build/package >"$SCRATCH/cpack.log" ||
  die "cpack failed: $(cat "$SCRATCH/cpack.log")"
rm -r build/package/_CPack_Packages
deb=$(echo "$PWD"/build/package/vorhalt_*.deb)
echo "Built ${deb#"$PWD"/}"
dpkg-deb --field "$deb" Depends Recommends
[[ $* == "" ]] || exit 0

export TMPDIR=$SCRATCH
source tests/package/projects.sh

# This machine has every library anyway, so running the programs would not show a missing one.
check_dependencies() {
  local depends file library owner name architecture
  architecture=$(dpkg-architecture --query DEB_HOST_MULTIARCH)
  depends=", $(dpkg-deb --field "$deb" Depends),"
  for file in /usr/bin/vorhalt /usr/bin/vorhalt-server "$(dpkg -L vorhalt | grep '\.so$')"; do
    for library in $(objdump -p "$file" | awk '$1 == "NEEDED" { print $2 }'); do
      owner=$(dpkg -S "*/$architecture/$library" | sed -n '1s/: .*//p')
      # Depends may use a name that the package provides, as it does for spdlog.
      for name in "${owner%:*}" $(dpkg-query -W -f '${Provides}' "$owner" | tr , ' '); do
        [[ $depends != *", $name"[,\ ]* ]] || continue 2
      done
      die "$file needs $owner, which is not in Depends"
    done
  done
  echo "Depends names the package of every library that is loaded"
}

check_deb() (
  if dpkg -s vorhalt &>/dev/null; then
    die "a vorhalt package is installed, and the check would replace it; try --no_check"
  fi
  apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -qq -o DPkg::Lock::Timeout=120)
  trap 'stop_all; "${apt[@]}" purge vorhalt >/dev/null' EXIT
  expect "" "${apt[@]}" install "$deb"
  check_dependencies
  check_installed /usr
)

check_fetch_content() {
  local commit
  commit=$(git rev-parse HEAD) || die "FetchContent can only be checked from a git checkout"
  local from=(-DVORHALT_URL="file://$PWD" -DVORHALT_TAG="$commit")
  solves core/fetched "${from[@]}" "${WITHOUT_GRPC[@]}"
  start_server build/release/bin/vorhalt-server "${FREE_PORTS[@]}"
  rm -rf "$WORK/client/build"
  # With flags that games are often built with.
  AIM_SERVER=$SERVER solves client "${from[@]}" \
    -DCMAKE_CXX_FLAGS="-O2 -ffast-math -march=native -fno-exceptions -fno-rtti" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{spdlog,prometheus-cpp,Bullet,GTest}=ON
}

echo "Installing it, trying it and removing it"
check_deb
echo "Building the last commit through FetchContent"
check_fetch_content

# shellcheck shell=bash
# Installs what a command needs. Sourced from the top of the checkout.

# Tools that are not installed system-wide.
TOOLS=$PWD/build/tools
PATH=$PATH:$TOOLS/conda/bin:$TOOLS/prometheus/usr/bin

die() {
  echo "error: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

in_ci() { [[ ${CI:-} == true ]]; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "this needs root, and there is no sudo: $*"
  fi
}

# packages LIST...: the names in these files of scripts/packages.
packages() {
  local list
  for list; do grep -v '^#' "scripts/packages/$list.txt"; done
}

# need_packages NAME...: installs the Debian packages among these that are missing.
need_packages() {
  if ! have apt-get; then
    echo "There is no apt-get here. Going on as if you had the equivalents of: $*" >&2
    return
  fi
  local name missing=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null) == installed* ]] ||
      missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  # One broken source must not stop us while the others have the packages.
  as_root apt-get update -qq || echo "Going on with the package lists at hand." >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=120 "${missing[@]}" >/dev/null || die "could not install ${missing[*]}"
}

# need_lists LIST...: installs the packages in these files of scripts/packages.
need_lists() {
  local names
  mapfile -t names < <(packages "$@")
  need_packages "${names[@]}"
}

# want_tool NAME PURPOSE: puts a tool from conda-forge on the PATH. Where that cannot be done it
# says that PURPOSE is skipped and returns 1, or in CI stops.
want_tool() {
  local name=$1 purpose=$2 verb=create
  have "$name" && return
  [[ -d $TOOLS/conda/conda-meta ]] && verb=install
  have micromamba &&
    micromamba "$verb" -y -q -p "$TOOLS/conda" --override-channels -c conda-forge "$name" >&2 &&
    return
  local reason="$name is not on the PATH, and micromamba is missing or could not install it"
  in_ci && die "cannot run $purpose: $reason"
  echo "Skipping $purpose: $reason." >&2
  return 1
}

# Installs Jolt, Rapier and Havok from their makers' npm packages, where the tests look for them.
need_node_engines() {
  local from=tests/engines/node dir=$TOOLS/engines
  have npm || need_packages nodejs npm
  cmp -s $from/package-lock.json "$dir/installed.json" && return
  mkdir -p "$dir"
  cp $from/{.npmrc,package.json,package-lock.json} "$dir"
  (cd "$dir" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2) ||
    die "could not install the npm packages in $from/package.json"
  cp $from/package-lock.json "$dir/installed.json"
}

# Puts prometheus and promtool on the PATH. Debian's package is only unpacked, since installing it
# would start a daemon that listens on every interface.
need_prometheus() {
  have prometheus && have promtool && return
  mkdir -p "$TOOLS/prometheus"
  (
    cd "$TOOLS/prometheus" || exit
    apt-get download -qq prometheus || { as_root apt-get update -qq; apt-get download -qq prometheus; }
    dpkg-deb -x prometheus_*.deb . && rm prometheus_*.deb
  ) || die "could not fetch Debian's prometheus package"
}

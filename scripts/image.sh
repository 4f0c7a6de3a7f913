#!/usr/bin/env bash
# ./dev image: builds the Dockerfile as localhost/vorhalt and shows that the image serves.
# It uses Docker where an engine answers. Elsewhere it uses buildah, which needs neither an engine
# nor a registry, but needs root and shares the host's network.
set -euo pipefail
source scripts/install.sh

IMAGE=localhost/vorhalt
BASE_IMAGE=localhost/debian-base:bookworm
# Buildah's own defaults are more than a restricted machine may set.
LIMITS=(--ulimit nofile=4096:4096 --ulimit nproc=4096:4096)

have_docker() { have docker && docker info >/dev/null 2>&1; }

# Bootstraps Debian 12 from the mirror that apt is set to, or from MIRROR.
make_base_image() {
  need_packages debootstrap
  local mirror=${MIRROR:-} container
  # shellcheck disable=SC2016
  [[ -n $mirror ]] || mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' \
    'Codename: bookworm' 'Identifier: Packages' | sed -n 1p)
  debootstrap --variant=minbase bookworm "$SCRATCH/root" ${mirror:+"$mirror"} >/dev/null
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$SCRATCH/root" /
  buildah commit --quiet --rm "$container" "$BASE_IMAGE"
}

if ! have_docker && ((EUID != 0)); then
  as_root env MIRROR="${MIRROR:-}" "$0"
  exit
fi
source scripts/background.sh

if have_docker; then
  docker build -t "$IMAGE" .
  container=$(docker create --network none "$IMAGE")
  trap 'docker rm --force "$container" >/dev/null; stop_all; rm -rf "$SCRATCH"' EXIT
  inside() { docker exec "$container" "$@"; }
  start_server docker start --attach "$container"
  SERVER=127.0.0.1:50051
else
  need_packages buildah
  buildah inspect --type image "$BASE_IMAGE" >/dev/null 2>&1 || make_base_image
  buildah bud --pull=never --isolation chroot "${LIMITS[@]}" --format docker --layers \
    --build-arg BASE_IMAGE="$BASE_IMAGE" -t "$IMAGE" .
  container=$(buildah from --pull=never "${LIMITS[@]}" "$IMAGE")
  # Buildah does not pass a signal on, so the server notes its process id.
  stop_server() { kill "$(sed -n 's/^pid //p' "$SCRATCH/server.log")" 2>/dev/null || true; }
  trap 'stop_server; stop_all; buildah rm "$container" >/dev/null; rm -rf "$SCRATCH"' EXIT
  inside() { buildah run --isolation chroot "$container" -- "$@"; }
  read -ra entrypoint < <(buildah inspect --type image \
    --format '{{range .Docker.Config.Entrypoint}}{{.}} {{end}}' "$IMAGE" && echo)
  # The later flags win, and keep the server off the host's other interfaces.
  # shellcheck disable=SC2016
  start_server inside sh -c 'echo "pid $$" && exec "$@"' sh "${entrypoint[@]}" "${FREE_PORTS[@]}"
fi

cat "$SCRATCH/server.log"
user=$(inside id -u)
((user != 0)) || die "the image runs as root"
inside sh -c '! command -v g++' || die "the image holds a compiler"
inside vorhalt health --server "$SERVER"
inside vorhalt solve --server "$SERVER" --gravity 0,-9.81,0 --muzzle_speed 30 --target 60,0,0
echo "$IMAGE serves, as user $user."

# shellcheck shell=bash
# Builds the Dockerfile and runs a server from the image. Sourced from the top of the checkout,
# after install.sh. It uses Docker where an engine answers. Elsewhere it uses buildah, which needs
# neither an engine nor a registry, but needs root and enforces no CPU or memory limit.
# ENGINE=docker or ENGINE=buildah makes the choice.

IMAGE=localhost/vorhalt
BASE_IMAGE=localhost/debian-base:bookworm
MICROMAMBA_IMAGE=localhost/micromamba
# Buildah's own defaults are more than a restricted machine may set.
LIMITS=(--ulimit nofile=4096:4096 --ulimit nproc=4096:4096)

case ${ENGINE:-} in
  docker | buildah) ;;
  '') if have docker && docker info >/dev/null 2>&1; then ENGINE=docker; else ENGINE=buildah; fi ;;
  *) die "ENGINE is '$ENGINE'; it must be docker or buildah" ;;
esac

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

# The base image with this machine's micromamba, and the authorities that this machine trusts.
make_micromamba_image() {
  have micromamba || die "building the image with buildah needs micromamba"
  local container authorities=/etc/ssl/certs/ca-certificates.crt
  container=$(buildah from --pull=never "$BASE_IMAGE")
  buildah add --quiet "$container" "$(realpath "$(command -v micromamba)")" /usr/bin/micromamba
  buildah add --quiet "$container" "$(realpath "${SSL_CERT_FILE:-$authorities}")" $authorities
  buildah commit --quiet --rm "$container" "$MICROMAMBA_IMAGE"
}

if [[ $ENGINE == buildah ]] && ((EUID != 0)); then
  as_root env ENGINE=buildah MIRROR="${MIRROR:-}" PATH="$PATH" "$0" "$@"
  exit
fi
source scripts/background.sh
need_packages jq

# Either engine gives these. The server has the image's own settings, in a network of its own.
#   build_image, start_container
#   image_setting JQ_PATH    prints a part of the image's configuration
#   inside COMMAND...        runs a command in the container
#   beside COMMAND...        runs a command of this machine's where it reaches the server at SERVER
#   stop_container           sends SIGTERM, and returns the server's exit code
# shellcheck disable=SC2034
if [[ $ENGINE == docker ]]; then
  build_image() { docker build -t "$IMAGE" .; }
  image_setting() { docker image inspect "$IMAGE" | jq -r ".[0].Config$1"; }
  inside() { docker exec "$container" "$@"; }
  beside() { "$@"; }
  start_container() {
    container=$(docker create --read-only --cap-drop ALL --publish 127.0.0.1::50051 "$IMAGE")
    trap 'docker rm --force "$container" >/dev/null; stop_all; rm -rf "$SCRATCH"' EXIT
    start_server docker start --attach "$container"
    SERVER=$(docker port "$container" 50051)
  }
  stop_container() { docker stop "$container" >/dev/null && finish "$SERVER_PID"; }
else
  need_packages buildah iproute2
  build_image() {
    buildah inspect --type image "$BASE_IMAGE" >/dev/null 2>&1 || make_base_image
    buildah inspect --type image "$MICROMAMBA_IMAGE" >/dev/null 2>&1 || make_micromamba_image
    buildah bud --pull=never --isolation chroot "${LIMITS[@]}" --format docker --layers \
      --build-arg BASE_IMAGE="$BASE_IMAGE" --build-arg MICROMAMBA_IMAGE="$MICROMAMBA_IMAGE" \
      -t "$IMAGE" .
  }
  image_setting() { buildah inspect --type image "$IMAGE" | jq -r ".Docker.config$1"; }
  inside() { beside buildah run --isolation chroot "$container" -- "$@" </dev/null; }
  beside() { nsenter --target "$network" --net "$@"; }
  # Buildah does not pass a signal on, so the server notes its process id.
  signal_server() {
    [[ -f $SCRATCH/server.log ]] || return 0
    kill "$(sed -n 's/^pid //p' "$SCRATCH/server.log")" 2>/dev/null || true
    rm "$SCRATCH/server.log"
  }
  start_container() {
    # A chroot has its caller's network, so this process holds one with nothing but loopback.
    start network unshare --net sh -c 'ip link set lo up && echo ready && exec sleep infinity'
    network=$!
    await network grep -q ready "$SCRATCH/network.log"
    container=$(buildah from --pull=never "${LIMITS[@]}" "$IMAGE")
    trap 'signal_server; stop_all; buildah rm "$container" >/dev/null; rm -rf "$SCRATCH"' EXIT
    # shellcheck disable=SC2016
    start_server inside sh -c 'echo "pid $$" && exec "$0"' "$(image_setting '.Entrypoint[0]')"
    SERVER=127.0.0.1:50051
  }
  stop_container() { signal_server && finish "$SERVER_PID"; }
fi

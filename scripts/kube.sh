#!/usr/bin/env bash
# ./dev kube: a strict dry run of the manifests on a real API server, under the restricted pod
# security level. The server lives in a network of its own, and no other cluster is touched.
set -euo pipefail
source scripts/install.sh

if [[ ${1:-} != --isolated ]]; then
  (($# == 0)) || die "./dev kube takes no arguments, but got: $*"
  need_packages iproute2 openssl
  for pair in etcd:etcd kube-apiserver:kubernetes-server kubectl:kubernetes-client; do
    have "${pair%:*}" || want_tool "${pair#*:}" "the dry run" || exit 1
  done
  exec unshare --net --map-root-user "$0" --isolated
fi
source scripts/background.sh
ip link set lo up

openssl genrsa -out "$SCRATCH/accounts.key" 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,dev,dev,system:masters" >"$SCRATCH/tokens.csv"
start etcd etcd --data-dir "$SCRATCH/etcd" --unsafe-no-fsync
etcd=$!
# It wants an address other than loopback to advertise, which nothing here will call.
start apiserver kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 \
  --advertise-address=192.0.2.1 --endpoint-reconciler-type=none --cert-dir="$SCRATCH/certs" \
  --service-cluster-ip-range=10.0.0.0/24 --token-auth-file="$SCRATCH/tokens.csv" \
  --service-account-issuer=https://127.0.0.1 --service-account-key-file="$SCRATCH/accounts.key" \
  --service-account-signing-key-file="$SCRATCH/accounts.key"
# The API server takes long to stop once its etcd has gone, so it goes first.
started=("$!" "$etcd")

kube() {
  no_proxy=127.0.0.1 kubectl --kubeconfig=/dev/null --cache-dir="$SCRATCH/cache" \
    --server=https://127.0.0.1:6443 --certificate-authority="$SCRATCH/certs/apiserver.crt" \
    --token="$token" --namespace=vorhalt "$@"
}
ready() { kube get --raw /readyz >/dev/null 2>&1; }
await apiserver ready
kube version 2>/dev/null | grep Server
kube create namespace vorhalt
kube label namespace vorhalt pod-security.kubernetes.io/{enforce,warn}=restricted

dry_run() { kube apply --dry-run=server --validate=strict --warnings-as-errors -f -; }
for variant in deploy/kubernetes/*/; do
  echo "$variant"
  kubectl kustomize "$variant" | dry_run
done

# must_refuse SED_SCRIPT REASON: shows that the dry run is as strict as it claims.
must_refuse() {
  local said
  if said=$(kubectl kustomize deploy/kubernetes/base | sed "$1" | dry_run 2>&1) ||
    [[ $said != *"$2"* ]]; then
    die "the dry run did not answer '$2' to the edit $1: $said"
  fi
}
must_refuse 's/minReadySeconds/minReadySecond/' "unknown field"
must_refuse 's/runAsNonRoot: true/runAsNonRoot: false/' "violate PodSecurity"
echo "The manifests pass. A misspelt field and a pod that may be root are both refused."

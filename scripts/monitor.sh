#!/usr/bin/env bash
# ./dev monitor: a real Prometheus scrapes a loaded server. Every query of the dashboard must return
# data, every series that the alerts name must exist, and the overload must be noticed.
set -euo pipefail
source scripts/install.sh
source scripts/build.sh
need_packages curl jq openssl
need_prometheus
[[ -n ${BIN:-} ]] || build_programs
PATH=${BIN:-$PWD/build/release/bin}:$PATH
source scripts/background.sh

# With TLS, so that there is a certificate to show.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=vorhalt \
  -addext subjectAltName=IP:127.0.0.1 -keyout "$SCRATCH/key" -out "$SCRATCH/cert" 2>/dev/null
openssl rand -hex 16 >"$SCRATCH/token"
start_server vorhalt-server "${FREE_PORTS[@]}" --tls_cert_file="$SCRATCH/cert" \
  --tls_key_file="$SCRATCH/key" --token_file="$SCRATCH/token"

# The configuration of the Compose file, pointed at this server.
target=${METRICS_URL#http://}
sed "s/vorhalt:9464/${target%/metrics}/; s/: 5s/: 1s/" deploy/monitoring/prometheus.yml \
  >"$SCRATCH/prometheus.yml"
cp deploy/monitoring/alerts.yml "$SCRATCH"
start_prometheus "$SCRATCH/prometheus.yml"
await prometheus has_data 'up == 1'

load() {
  vorhalt load --quiet --server "$SERVER" --tls_ca_file "$SCRATCH/cert" \
    --token_file "$SCRATCH/token" "$@"
}
load --call unary --rate 200 --duration 2
load --call chance --rate 10 --duration 1
load --call stream --rate 60 --duration 2
# Refusals, and batches that outlast their time budget. Exit code 1 stands for these.
load --call batch --shots drag --rows 8192 --burst 100 || (($? == 1))
load --call stream --shots drag --rows 32768 --burst 1 --timeout 0.005 || (($? == 1))
load --call stream --shots cover --rows 8192 --burst 64 --connections 64 || (($? == 1))
load_end=$(date +%s.%N)
await prometheus has_data 'ALERTS{alertname="VorhaltOverloaded"}'
# A scrape that began after the load has seen all of it.
await prometheus has_data "timestamp(up) > $load_end"

# The dashboard's queries with its variables filled in, and the selectors in the alerts.
mapfile -t queries < <(
  jq -r '(.panels[].targets[].expr), (.templating.list[] | select(.type == "query").query
           | capture("label_values\\((?<series>.*), \\w+\\)").series)
         | gsub("\\$job"; "vorhalt") | gsub("\\$instance"; ".*") | gsub("\\$__rate_interval"; "2m")' \
    deploy/monitoring/dashboard.json
  grep -oE '\b(up|(vorhalt|grpc_server|process)_\w+)\b(\{[^}]*\})?' deploy/monitoring/alerts.yml |
    sort -u
)
(($(jq '[.panels[].targets[]] | length' deploy/monitoring/dashboard.json) < ${#queries[@]})) ||
  die "could not read the queries"
empty=0
for query in "${queries[@]}"; do
  has_data "$query" || { echo "No data: $query" >&2 && empty=$((empty + 1)); }
done
((empty == 0)) || die "$empty of ${#queries[@]} queries returned no data"
fetch "$PROMETHEUS/rules" | jq -e '[.data.groups[].rules[].health] | unique == ["ok"]' >/dev/null ||
  die "Prometheus could not evaluate an alert"
printf '\nAll %d queries returned data, and VorhaltOverloaded saw the burst.\n' "${#queries[@]}"

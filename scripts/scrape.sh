#!/usr/bin/env bash
# ./dev scrape: a real Prometheus with deploy/prometheus.yml must see a call to a real server.
set -euo pipefail
source scripts/install.sh
source scripts/background.sh
need_packages curl
need_prometheus

# The metrics stay on their default port, since that is what the configuration names.
start_server build/release/bin/vorhalt-server --listen=127.0.0.1:0
build/release/bin/vorhalt solve --server "$SERVER" --gravity 0,-9.81,0 --muzzle_speed 30 \
  --target 60,0,0 >/dev/null
fetch "$METRICS_URL" | promtool check metrics

start prometheus prometheus --config.file=deploy/prometheus.yml \
  --storage.tsdb.path="$SCRATCH/data" --web.listen-address=127.0.0.1:0
await prometheus grep -q 'Listening on' "$SCRATCH/prometheus.log"
address=$(sed -n 's/.*Listening on.* address=//p' "$SCRATCH/prometheus.log")

query='grpc_server_handled_total{job="vorhalt",grpc_method="SolveIntercept",grpc_code="OK"} == 1'
scraped() { [[ $(fetch "http://$address/api/v1/query" --data-urlencode "query=$query") == *'"value"'* ]]; }
await prometheus scraped
echo "Prometheus scraped the server: $query"

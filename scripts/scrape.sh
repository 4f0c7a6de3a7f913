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

start_prometheus deploy/prometheus.yml
query='grpc_server_handled_total{job="vorhalt",grpc_method="SolveIntercept",grpc_code="OK"} == 1'
await prometheus has_data "$query"
echo "Prometheus scraped the server: $query"

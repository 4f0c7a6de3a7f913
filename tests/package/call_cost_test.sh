#!/usr/bin/env bash
# call_cost_test.sh SERVER CALL_COST: one round of the measurement, in which it checks its answers.
set -euo pipefail
source scripts/background.sh
VORHALT_DRAIN_DELAY=0 start_server "$1" "${FREE_PORTS[@]}"
"$2" "$SERVER" 1

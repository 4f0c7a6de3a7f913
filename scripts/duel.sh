#!/usr/bin/env bash
# ./dev duel [FLAG...]: an artillery duel against a computer that aims through a real server.
set -euo pipefail
source scripts/game.sh
play vorhalt-duel "$@"

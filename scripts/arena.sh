#!/usr/bin/env bash
# ./dev arena [FLAG...]: a headless battle on Bullet, aimed through a real server.
set -euo pipefail
source scripts/game.sh
need_packages libbullet-dev
play vorhalt-arena --replay build/arena.html "$@"

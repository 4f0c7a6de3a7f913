#!/usr/bin/env bash
# ./dev freeze COMMIT: copies what users of that release depend on into tests/release/frozen, for
# the checks of compatibility. They are kept as files because a checkout need not have any history.
set -euo pipefail
source scripts/install.sh

(($# == 1)) || die "./dev freeze takes the commit or tag of a release"
need_packages git
commit=$(git rev-parse --verify --quiet "$1^{commit}") || die "'$1' is no commit"

files=(
  buf.yaml
  proto/vorhalt
  core/include/vorhalt/vorhalt.h
  core/include/vorhalt/vorhalt_types.h
  client/examples/c/aim.c
  docs/examples/aim.cc
  docs/examples/client.cc
  'tests/c/caller*'
)
# The archive is made first, so that a commit which lacks a file leaves the old copies in place.
archive=$(mktemp)
trap 'rm -f "$archive"' EXIT
git archive --output="$archive" "$commit" "${files[@]}"

frozen=tests/release/frozen
rm -rf $frozen
mkdir -p $frozen
# With the present time on the files, so that a build sees them as changed.
tar --extract --touch --no-same-owner --no-same-permissions --file="$archive" --directory=$frozen
echo "$commit" >$frozen/COMMIT
echo "$frozen holds the files of $commit."

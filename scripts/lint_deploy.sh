#!/usr/bin/env bash
# Checks deploy/ without starting anything. Part of ./dev lint.
set -euo pipefail
source scripts/install.sh
need_packages jq yq
need_prometheus

promtool check config deploy/prometheus.yml deploy/monitoring/prometheus.yml >/dev/null
promtool test rules deploy/monitoring/alerts_test.yml >/dev/null
untested=$(comm -23 <(yq -r '.groups[].rules[].alert' deploy/monitoring/alerts.yml | sort) \
  <(yq -r '.tests[].alert_rule_test[] | select(.exp_alerts != []).alertname' \
    deploy/monitoring/alerts_test.yml | sort))
[[ -z $untested ]] || die "no test makes these alerts fire: $untested"
jq -e '[.panels[].id] | length == (unique | length)' deploy/monitoring/dashboard.json >/dev/null ||
  die "two panels of the dashboard share an id"

# The server only warns of a variable that is not one of its flags.
grep -rhoP '(?<!-D)VORHALT_[A-Z_]+' Dockerfile deploy | sort -u | while read -r variable; do
  flag=${variable#VORHALT_}
  grep -qzP "ABSL_FLAG\([^,]+,\s+${flag,,}," server/*.cc || die "$variable is no flag of the server"
done

# CMake must find every file that it names among those that .dockerignore lets into the image.
need_lists build
context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
sed -n 's/^!//p' .dockerignore | xargs cp -r --parents -t "$context"
cmake -S "$context" -B "$context/build" -G Ninja -DVORHALT_BUILD_TESTS=OFF >/dev/null ||
  die "the image cannot be built from what .dockerignore lets through"

if want_tool kustomize "the check of the manifests"; then
  listening=$(grep -oP '_LISTEN=0\.0\.0\.0:\K\d+' Dockerfile | jq -sc sort)
  for variant in deploy/kubernetes/*/; do
    faults=$(kustomize build "$variant" | yq . |
      jq -rs --argjson listening "$listening" -f scripts/manifest_faults.jq)
    [[ -z $faults ]] || die "$variant: $faults"
  done
fi

if want_tool docker-compose "the check of the Compose file"; then
  mounts=$(docker-compose -f deploy/compose.yaml config --format json |
    jq -r '.services[].volumes[]? | select(.type == "bind").source')
  while read -r file; do
    [[ -f $file ]] || die "deploy/compose.yaml mounts $file, which does not exist"
  done <<<"$mounts"
fi

have npm || need_packages npm
modules=$TOOLS/k6/node_modules
[[ -x $modules/.bin/oxlint ]] ||
  npm install --silent --prefix "$TOOLS/k6" typescript@5.9 @types/k6@1.3 oxlint@1.14
# Beside its types, which is where the compiler looks for them.
cp deploy/k6.ts "$TOOLS/k6"
"$modules/.bin/tsc" --noEmit --strict --skipLibCheck --target es2022 --lib es2022 \
  --module preserve --typeRoots "$modules/@types" "$TOOLS/k6/k6.ts"
"$modules/.bin/oxlint" --deny-warnings deploy/k6.ts

#!/usr/bin/env bash
# Runs the linters and type checkers of the project's Python and JavaScript.
set -euo pipefail
source scripts/install.sh

need_lists build clients
need_node_engines

# In a copy, which keeps generated and fetched code out of the checkout.
copy=build/lint-clients
rm -rf $copy
mkdir -p $copy/client/examples $copy/python
cp -r proto $copy
cp -r client/examples/node $copy/client/examples

echo "flake8 and pyright"
find client/dotnet client/examples/python tests scripts -name '*.py' ! -name '*_pb2*' \
  -exec cp --parents -t $copy/python {} +
/usr/bin/python3 -m flake8 --max-line-length=100 $copy/python
mkdir $copy/generated
protoc -I proto --pyi_out=$copy/generated --grpc_out=$copy/generated \
  --plugin=protoc-gen-grpc="$(command -v grpc_python_plugin)" proto/vorhalt/v1/*.proto
# Pyright brings the types of Protobuf and gRPC along, which Debian's mypy lacks.
cat >$copy/pyrightconfig.json <<'JSON'
{"include": ["python"], "extraPaths": ["generated"],
 "reportMissingModuleSource": false, "reportMissingParameterType": true}
JSON
npx --yes pyright@1.1.414 --warnings --pythonpath /usr/bin/python3 --project $copy

echo "eslint and tsc"
cd $copy/client/examples/node
npm ci --no-audit --no-fund --loglevel=error
npm run --silent check
# The arena's page runs in a browser, whose names tsc knows and eslint does not.
cp "$OLDPWD/client/examples/arena/replay.js" .
npx eslint --rule 'no-undef: off' replay.js
npx tsc --noEmit --checkJs --strict --skipLibCheck --target es2022 --module nodenext \
  --lib es2022,dom,dom.iterable replay.js
# The scripts that drive real engines, with the same tools.
cp -r "$OLDPWD/tests/engines/node" engines
ln -s "$TOOLS/engines/node_modules" engines
npx eslint engines/*.js
npx tsc --project engines

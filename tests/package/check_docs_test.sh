#!/usr/bin/env bash
# check_docs_test.sh PROGRAMS: check_docs.py finds each kind of wrong example.
set -euo pipefail
page=$(mktemp --suffix=.md)
trap 'rm "$page"' EXIT
tr '~' '`' >"$page" <<'PAGE'
~~~console
$ vorhalt health
SERV...
~~~
~~~console
$ vorhalt health
NOT_SERVING
~~~
~~~console
$ vorhalt solve --speed 3
...
~~~
~~~sh
false
true
~~~
~~~sh
./dev nothing
~~~
~~~json
{"weapon": {}}
~~~
~~~cpp
int unmarked;
~~~
<!-- example: from docs/examples/aim.cc -->
~~~cpp
int absent;
~~~
<!-- example: run by scripts/demo.sh -->
~~~sh
unheard_of
~~~
## A `fine` heading
[Right](#a-fine-heading), [no such heading](#other) and [no such file](nothing-of-this-name.md).
PAGE
if report=$("$(dirname "$0")/check_docs.py" "$1" "$page"); then exit 1; fi
echo "$report"
[[ $report == *":1: ran"*"9 examples, 8 wrong; 2 broken links" ]]

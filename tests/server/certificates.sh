#!/usr/bin/env bash
# certificates.sh FOLDER NAME...: for each name, makes an authority NAME-ca.pem, and signed by it a
# certificate NAME.pem for 127.0.0.1 and localhost, with its key NAME.key. They last for two days.
set -euo pipefail
cd "$1"
shift
new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
for name; do
  "${new[@]}" -subj "/CN=$name authority" -keyout "$name-ca.key" -out "$name-ca.pem"
  "${new[@]}" -subj "/CN=$name" -keyout "$name.key" -out "$name.pem" \
    -CA "$name-ca.pem" -CAkey "$name-ca.key" -addext basicConstraints=CA:FALSE \
    -addext subjectAltName=IP:127.0.0.1,DNS:localhost
done

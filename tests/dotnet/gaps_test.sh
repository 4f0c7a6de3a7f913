#!/usr/bin/env bash
# gaps_test.sh CHECKOUT: C and C# have all of the contract, and the check of that finds what they
# lack. It needs Python, and no .NET.
set -euo pipefail
cd "$1"
generate=client/dotnet/generator/generate.py
python3 -B $generate

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r --parents proto/vorhalt core/include core/src/c client/dotnet "$copy"
cd "$copy"

# add FILE LINE TEXT: puts TEXT before the line that begins with LINE.
add() { sed -i "/^$2/i $3" "$1"; }

protos=proto/vorhalt/v1
header=core/include/vorhalt/vorhalt_types.h
add $protos/shot.proto '  double barrel_length' 'double recoil = 90;\nrepeated double sights = 91;'
add $protos/shot.proto '  double barrel_length' 'double wear = 92;'
add $header '  double barrel_length' 'double wear;\nconst double* sights;\ndouble heat;'
add $protos/shot.proto 'message Motor' 'message Magazine {}'
add $protos/world.proto '  repeated uint32 triangles' 'int32 material = 90;'
add $protos/aim.proto '  OUTCOME_INVALID' 'OUTCOME_JAMMED = 90;'
add $protos/aiming.proto '  rpc SolveLob' 'rpc Reload(Magazine) returns (Magazine);'

if errors=$(python3 -B $generate 2>&1); then
  echo "error: a contract with gaps has passed" >&2
  exit 1
fi
while read -r wanted; do
  grep -qF "$wanted" <<<"$errors" || { echo "'$wanted' is not among: $errors" >&2 && exit 1; }
done <<'END'
Weapon.recoil is missing from C,
Weapon.recoil is missing from C#
Weapon.sights is missing from C#
Weapon.wear is in the C header, but core/src/c does not convert it
vorhalt_weapon.heat is in C, but C# does not use it
Magazine has no entry
Mesh.material is missing from core/src/c/read_level_file.cc
OUTCOME_JAMMED is missing from C
Reload is missing from C#
END

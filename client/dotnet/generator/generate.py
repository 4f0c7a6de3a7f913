#!/usr/bin/env python3
"""Checks that C and C# have all of the contract, and writes the generated part of the binding."""

import argparse
import sys
from pathlib import Path

import emit
from contract import read_contract
from gaps import Gaps
from header import read_header


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, nargs="?", help="a folder; without one it only checks")
    output: Path | None = parser.parse_args().output

    root = Path(__file__).resolve().parents[3]
    contract, header = read_contract(root), read_header(root)
    gaps = list(Gaps(root, contract, header).all())
    for gap in gaps:
        print("error:", gap, file=sys.stderr)
    if output and not gaps:
        output.mkdir(parents=True, exist_ok=True)
        for name, lines in (
            ("Native.g.cs", emit.interop(header)),
            ("Contract.g.cs", emit.public_types(contract, header)),
        ):
            (output / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return 1 if gaps else 0


if __name__ == "__main__":
    sys.exit(main())

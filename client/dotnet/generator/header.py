"""Reads the headers of the C interface."""

import dataclasses
import re
from pathlib import Path


@dataclasses.dataclass
class Member:
    """A field or a parameter."""

    # Without `const`, as in "double*".
    type: str
    # Of an array, or 0.
    length: int = 0


@dataclasses.dataclass
class Function:
    result: str
    parameters: dict[str, Member]


@dataclasses.dataclass
class Header:
    structs: dict[str, dict[str, Member]]
    # For each type, the numbers of its constants.
    enums: dict[str, dict[str, int]]
    functions: dict[str, Function]


def without_comments(code: str) -> str:
    """Also without the text of strings. This suits C, C++ and C#."""
    return re.sub(r'"(?:\\.|[^"\\\n])*"|//.*', "", code)


def read_members(declarations: list[str]) -> dict[str, Member]:
    members = {}
    for declaration in map(str.strip, declarations):
        if declaration not in ("", "void"):
            kind, names = declaration.split(maxsplit=1)
            for name, length in re.findall(r"(\w+)(?:\[(\d+)\])?", names):
                members[name] = Member(kind, int(length or 0))
    return members


def read_header(root: Path) -> Header:
    paths = sorted(root.glob("core/include/vorhalt/vorhalt*.h"))
    text = without_comments("".join(path.read_text() for path in paths))
    text = re.sub(r"\bconst |^#.*", "", text, flags=re.M)
    structs = re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.S)
    enums = re.findall(r"typedef uint32_t (\w+);\s*enum \{(.*?)\}", text, re.S)
    functions = re.findall(r"VORHALT_API (\S+)\s+(\w+)\((.*?)\);", text, re.S)
    return Header(
        {name: read_members(body.split(";")) for name, body in structs},
        {
            name: {constant: int(number) for constant, number in re.findall(r"(\w+) = (\d+)", body)}
            for name, body in enums
        },
        {name: Function(result, read_members(rest.split(","))) for result, name, rest in functions},
    )

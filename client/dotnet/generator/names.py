"""From the names and comments of C and the protos to those of C#."""

import html
import re
import textwrap

from bindings import MESSAGES, VALUES

BRANDS = {"Physx": "PhysX", "Box2d": "Box2D", "2d": "2D"}

C_TYPES = {
    "char": "byte",
    "int32_t": "int",
    "int64_t": "long",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "size_t": "nuint",
    # Constants that only the interop code sees.
    "vorhalt_status": "Status",
    "vorhalt_shape": "ShapeTag",
    "vorhalt_lob_shape": "LobShapeTag",
    "vorhalt_launch": "LaunchTag",
    "vorhalt_motion": "MotionTag",
} | {MESSAGES[value].c_names[0]: MESSAGES[value].name for value in VALUES}


def pascal(name: str) -> str:
    return "".join(BRANDS.get(word.capitalize(), word.capitalize()) for word in name.split("_"))


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def csharp_type(c_type: str, enums: list[str]) -> str:
    name = c_type.rstrip("*")
    public_enum = pascal(name.removeprefix("vorhalt_")) if name in enums else name
    return C_TYPES.get(name, public_enum) + c_type[len(name):]


def summary(comment: str) -> list[str]:
    """The lines of a documentation comment."""
    if not comment:
        return []
    # A name is in backticks, has an underscore or a dot in it, or is in capitals.
    names = r"`(\w+)`|(?<![\w/])([A-Z]\w+\.[a-z_]+\b|[a-z]+(?:_[a-z]+)+|[A-Z][A-Z0-9_]{2,}\b)"

    def code(match: re.Match[str]) -> str:
        if match[0] in ("RPC", "SHA"):
            return match[0]
        owner, dot, member = (match[1] or match[2]).rpartition(".")
        return f"<c>{owner}{dot}{pascal(member)}</c>"

    text = re.sub(names, code, html.escape(comment, quote=False)).replace("+-", "±")
    lines = textwrap.wrap(f"<summary>{text}</summary>", 92, break_on_hyphens=False)
    return ["/// " + line for line in lines]

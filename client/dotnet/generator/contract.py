"""Reads the protos, as `buf format` lays them out."""

import dataclasses
import re
from pathlib import Path

FIELD = re.compile(r"(?:(optional|repeated) )?([\w.]+) (\w+) = \d+( \[.*\])?;")


@dataclasses.dataclass
class Field:
    name: str
    type: str
    # "optional", "repeated", "oneof" or "".
    label: str
    comment: str


@dataclasses.dataclass
class Message:
    comment: str
    fields: list[Field] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Enum:
    comment: str
    # From the full name of each value to its number and its comment.
    values: dict[str, tuple[int, str]] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass
class Contract:
    """Nested messages go by their own names."""

    messages: dict[str, Message] = dataclasses.field(default_factory=dict)
    enums: dict[str, Enum] = dataclasses.field(default_factory=dict)
    calls: list[str] = dataclasses.field(default_factory=list)


def read_file(path: Path, contract: Contract) -> None:
    # The keyword and the name of each open block.
    scopes: list[tuple[str, str]] = []
    comment = ""
    for line in map(str.strip, path.read_text().splitlines()):
        if line.startswith("//"):
            comment = f"{comment} {line[2:].strip()}".strip()
            continue
        if block := re.fullmatch(r"(message|enum|oneof|service) (\w+) \{(\})?", line):
            if block[1] == "message":
                contract.messages[block[2]] = Message(comment)
            if block[1] == "enum":
                contract.enums[block[2]] = Enum(comment)
            if not block[3]:
                scopes.append((block[1], block[2]))
        elif line == "}":
            scopes.pop()
        elif call := re.match(r"rpc (\w+)", line):
            contract.calls.append(call[1])
        elif value := re.fullmatch(r"([A-Z0-9_]+) = (\d+);", line):
            contract.enums[scopes[-1][1]].values[value[1]] = (int(value[2]), comment)
        elif not line or re.match(r"(syntax|package|import|option|reserved) ", line):
            pass
        elif field := FIELD.fullmatch(line):
            in_oneof = scopes[-1][0] == "oneof"
            label = "oneof" if in_oneof else field[1] or ""
            message = contract.messages[scopes[-2 if in_oneof else -1][1]]
            message.fields.append(Field(field[3], field[2], label, comment))
        else:
            raise SystemExit(f"{path}: cannot read this line: {line}")
        comment = ""


def read_contract(root: Path) -> Contract:
    contract = Contract()
    for path in sorted(root.glob("proto/vorhalt/v1/*.proto")):
        read_file(path, contract)
    return contract

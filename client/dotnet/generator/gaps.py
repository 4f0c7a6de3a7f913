"""Finds the parts of the contract that the C interface or the C# binding lacks.

It goes by names. That each field also has its effect is shown by tests/c and tests/dotnet.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import bindings
import emit
from contract import Contract, Field
from header import Header, without_comments
from names import C_TYPES, pascal, snake


def code_of(paths: Iterable[Path]) -> str:
    return "\n".join(without_comments(path.read_text()) for path in paths)


def mentions(code: str, name: str) -> bool:
    """In any case, and also as the end of a constant."""
    return re.search(rf"(?<![a-z0-9]){name}\b", code, re.I) is not None


def declares(code: str, name: str) -> bool:
    """As a public type, member or parameter."""
    return mentions(" ".join(re.findall(r"\bpublic\b[^{;]*?(?=\{|=>|;)", code)), name)


class Gaps:
    def __init__(self, root: Path, contract: Contract, header: Header) -> None:
        self.contract = contract
        self.header = header
        self.folder = root / "client/dotnet/Vorhalt"
        self.csharp = code_of(self.folder.glob("*.cs"))
        self.library = code_of(root.glob("core/src/c/*.*"))
        self.level_reader = code_of([root / "core/src/c/read_level_file.cc"])

    def all(self) -> Iterator[str]:
        yield from self.calls()
        yield from self.enums()
        for name, message in self.contract.messages.items():
            if name in bindings.MESSAGES:
                for field in message.fields:
                    yield from self.field(name, field)
            elif name not in bindings.SERVICE_ONLY:
                yield f"{name} has no entry in client/dotnet/generator/bindings.py"
        yield from self.unused_parts_of_c()

    def calls(self) -> Iterator[str]:
        for call in set(self.contract.calls) - bindings.SERVICE_ONLY:
            if f"vorhalt_{snake(call)}" not in self.header.functions:
                yield f"{call} is missing from C"
            if not declares(self.csharp, call):
                yield f"{call} is missing from C#"

    def enums(self) -> Iterator[str]:
        """C# gets its values from C. The value 0 has other names there, or none."""
        for name, enum in self.contract.enums.items():
            constants = self.header.enums.get(f"vorhalt_{snake(name)}", {})
            for value, (number, _) in enum.values.items():
                if number != 0 and constants.get(f"VORHALT_{value}") != number:
                    yield f"{value} is missing from C, or is not {number} there"

    def names_in(self, home: str) -> Iterable[str]:
        if home in self.header.functions:
            return self.header.functions[home].parameters
        if home in self.header.enums:
            return (name.lower().removeprefix(home + "_") for name in self.header.enums[home])
        return self.header.structs[home]

    def field(self, message: str, field: Field) -> Iterator[str]:
        path = f"{message}.{field.name}"
        if path in bindings.SERVICE_ONLY:
            return
        binding = bindings.MESSAGES[message]
        in_c = bindings.IN_C.get(path, field.name)
        if not any(in_c in self.names_in(home) for home in binding.c_names):
            yield f"{path} is missing from C, in {' and '.join(binding.c_names)}"
        elif not mentions(self.library, field.name) and not mentions(self.library, in_c):
            yield f"{path} is in the C header, but core/src/c does not convert it"
        if message in bindings.IN_LEVEL_FILES and not mentions(self.level_reader, field.name):
            yield f"{path} is missing from core/src/c/read_level_file.cc"

        if not emit.is_converted(self.contract, self.header, message, field):
            code = code_of(self.folder / f"{name}.cs" for name in binding.files.split())
            # A generated property needs only its conversion.
            has = mentions if bindings.plain_type(self.contract, message, field) else declares
            if not has(code, bindings.IN_CSHARP.get(path, pascal(field.name))):
                yield f"{path} is missing from C#, in {binding.name}"

    def unused_parts_of_c(self) -> Iterator[str]:
        generated = {
            (binding.c_names[0], field.name)
            for name, binding in bindings.MESSAGES.items()
            for field in self.contract.messages[name].fields
            if emit.is_converted(self.contract, self.header, name, field)
        }
        used = {*re.findall(r"\w+", self.csharp), "struct_size", "reserved"}
        for struct, members in self.header.structs.items():
            for name in members:
                if struct not in C_TYPES and (struct, name) not in generated and name not in used:
                    yield f"{struct}.{name} is in C, but C# does not use it"
        for function in self.header.functions.keys() - used:
            yield f"{function} is in C, but C# does not use it"

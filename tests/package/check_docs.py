#!/usr/bin/env python3
"""Runs the examples in the Markdown pages against the built programs.

A fenced block is checked by its language:

  console  `$ command` lines and their output, which must be the same. `...` stands for any text
           in a line, and alone on a line for any lines.
  sh       Must succeed. If its last command is vorhalt-server, that is the page's server from
           there on. `./dev NAME` is only checked to be a command.
  json     A request that `vorhalt solve` must answer, or with "json lob" `vorhalt lob`.
  text     Not an example.

A page's blocks run in order in a copy of the checkout, where a real server on free ports stands in
for 127.0.0.1:50051. Any other block needs one of these on the line before it:

  <!-- example: from PATH -->        An excerpt of a file that a test builds or runs.
  <!-- example: run by PATH -->      That script runs the same commands, or this one with --by.
  <!-- example: not run, REASON -->  Listed in the output.

A link within the project must lead to a file, and to its heading if it names one.
"""

import argparse
import contextlib
import dataclasses
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOT_SOURCES = shutil.ignore_patterns("build", "node_modules", ".git", ".cache")
PATIENCE_SECONDS = 120

FENCE = re.compile(
    r"^(?: *<!-- example: (?P<mark>[^\n]*) -->\n)?"
    r"(?P<fence> *(?:```+|~~~+))(?P<info>[^\n]*)\n(?P<code>.*?)^(?P=fence)$",
    re.M | re.S,
)
# These would change the machine that runs the tests.
NEEDS_A_MARK = re.compile(r"\b(sudo|apt|apt-get|docker|podman|buildah|kubectl|npm|cmake) ")
STARTS_A_SERVER = re.compile(r"(\w+=\S*\s+)*(\S*/)?vorhalt-server\b(?!.*--(help|version))")

# What stands in for each program. @BIN@ is the folder of the real ones.
STAND_INS = {
    "build/release/bin/vorhalt": """
        case " $* " in
          *" --local "* | *" --help "* | *" --version "* | " help "* | " level "* | " fit "*) ;;
          *" --server"[=\\ ]*":${DOCS_SERVER#*:} "*) ;;
          *" --server"[=\\ ]*) echo "an example's server must be 127.0.0.1:50051"; exit 3 ;;
          *) set -- "$@" --server "$DOCS_SERVER" ;;
        esac
        exec "@BIN@/vorhalt" "$@"
        """,
    "build/release/bin/vorhalt-server": """
        exec "@BIN@/vorhalt-server" "$@" --listen=127.0.0.1:0 --metrics_listen=127.0.0.1:0
        """,
    "dev": """
        grep -Eq "^  ([a-z]+ \\| )*$1( \\||\\))" "@ROOT@/dev" || { echo "no ./dev $1"; exit 3; }
        """,
}


class Fault(Exception):
    """An example that is wrong."""


@dataclasses.dataclass
class Block:
    line: int
    mark: str
    info: list[str]
    code: str


def read_blocks(text: str) -> Iterator[Block]:
    for match in FENCE.finditer(text):
        line = text.count("\n", 0, match.start("fence")) + 1
        info = match["info"].split() or [""]
        yield Block(line, match["mark"] or "", info, textwrap.dedent(match["code"]))
    if re.search(r"^[>\s]*(```|~~~)|^[^\s\d*-].*\n\n    \S", FENCE.sub("", text), re.M):
        yield Block(1, "", ["indented or unclosed"], "")


def fits(wanted: str, actual: str, whole: bool = True) -> bool:
    """Whether `actual` has these lines, with `...` standing for what was left out."""
    pattern = ""
    for line in wanted.splitlines():
        if re.fullmatch(r"\s*(// |# )?\.\.\.", line):
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.split("..."))) + r"\n"
    found = re.fullmatch(pattern, actual) if whole else re.search("^" + pattern, actual, re.M)
    return found is not None


def split_session(code: str) -> tuple[list[str], str]:
    """The commands of a console block, and all their output."""
    command = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.M)
    return command.findall(code), command.sub("", code)


class Sandbox:
    """A copy of the checkout, and the server that its examples call."""

    def __init__(self, programs: Path, cleanup: contextlib.ExitStack) -> None:
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "vorhalt"
        shutil.copytree(ROOT, self.folder, ignore=NOT_SOURCES)
        for name, script in STAND_INS.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            script = script.replace("@BIN@", str(programs)).replace("@ROOT@", str(ROOT))
            path.write_text("#!/usr/bin/env bash" + script)
            path.chmod(0o755)
        self.environment = {
            **os.environ,
            "PATH": f"{self.folder}/build/release/bin:{os.environ['PATH']}",
            "no_proxy": "127.0.0.1,localhost," + os.environ.get("no_proxy", ""),
        }
        # From the port in the pages to the real one.
        self.ports: dict[str, str] = {}
        self.serve("vorhalt-server")

    def start(self, script: str) -> tuple["subprocess.Popen[bytes]", Path]:
        script = re.sub(r"(listen[= ])\S*:\d+", r"\g<1>127.0.0.1:0", script, flags=re.I)
        for shown, real in self.ports.items():
            script = re.sub(rf"\b(127\.0\.0\.1|localhost):{shown}\b", rf"\1:{real}", script)
        with tempfile.NamedTemporaryFile(dir=self.folder.parent, delete=False) as log:
            process = subprocess.Popen(
                ["bash", "-o", "pipefail", "-c", script],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.cleanup.callback(self.stop, process)
        return process, Path(log.name)

    @staticmethod
    def stop(process: "subprocess.Popen[bytes]") -> None:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def serve(self, script: str) -> None:
        process, log = self.start("set -e\n" + script)
        deadline = time.monotonic() + PATIENCE_SECONDS
        for shown, subject in ("9464", "metrics"), ("50051", "gRPC"):
            ready = re.compile(rf"serving {subject} on \S*?127\.0\.0\.1:(\d+)\D")
            while not (found := ready.search(log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise Fault("the server did not start:\n" + log.read_text())
                time.sleep(0.01)
            self.ports[shown] = found[1]
        self.environment["DOCS_SERVER"] = "127.0.0.1:" + self.ports["50051"]

    def run(self, script: str) -> str:
        process, log = self.start(script)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE_SECONDS)
        output = log.read_text()
        for shown, real in self.ports.items():
            output = output.replace(f":{real}", f":{shown}")
        if process.returncode != 0:
            raise Fault(f"it ends with the exit code {process.returncode}:\n{output}")
        return output


def run_block(block: Block, sandbox: Sandbox) -> None:
    language = block.info[0]
    if language == "json":
        (sandbox.folder / "request.json").write_text(block.code)
        command = block.info[1] if len(block.info) > 1 else "solve"
        sandbox.run(f"vorhalt {command} --request request.json")
    elif language == "console":
        commands, wanted = split_session(block.code)
        # A shot without a hit exits with 1, and an error that the page shows with 2.
        worst = 2 if re.search("^vorhalt: ", wanted, re.M) else 1
        check = f"\ncode=$?; ((code <= {worst})) || exit $code; (exit $code)\n"
        output = sandbox.run(check.join([*commands, "true"]))
        if not commands or not fits(wanted, output):
            raise Fault("its output is really:\n" + output)
    elif language != "sh":
        raise Fault(f"a block of the kind '{language}' needs a mark; see {Path(__file__).name}")
    elif STARTS_A_SERVER.match(block.code.replace("\\\n", "").splitlines()[-1]):
        sandbox.serve(re.sub(r"\s&\s*$", "", block.code))
    else:
        output = sandbox.run("set -e\n" + block.code)
        if "/Solve" in block.code or "/StreamIntercepts" in block.code:
            if "OUTCOME_HIT" not in output:
                raise Fault("no shot hits:\n" + output)


def check_mark(block: Block) -> None:
    """For a block that is run elsewhere."""
    mark = re.fullmatch(r"(from|run by) (\S+)", block.mark)
    if not mark or not (ROOT / mark[2]).is_file():
        raise Fault(f"the mark '{block.mark}' names no file")
    source = (ROOT / mark[2]).read_text()
    if mark[1] == "from":
        excerpt, whole = (re.sub(r"^ +", "", text, flags=re.M) for text in (block.code, source))
        if not fits(excerpt, whole, whole=False):
            raise Fault(f"it is not in {mark[2]}")
    elif f"--by {mark[2]}" not in source:
        code = block.code.replace("\\\n", "")
        commands = split_session(code)[0] if block.info[0] == "console" else code.splitlines()
        for words in (command.split() for command in commands):
            program = re.fullmatch(r"[\w./-]+", words[0]) if words else None
            if program and words[0] != "./dev" and Path(words[0]).name not in source:
                raise Fault(f"{mark[2]} does not run {words[0]}")


def check_page(page: Path, programs: Path, runner: str | None) -> Iterator[tuple[Block, str]]:
    """Yields each example with what became of it."""
    with contextlib.ExitStack() as cleanup:
        sandbox = None
        for block in read_blocks(page.read_text()):
            if block.info[0] == "text" or (runner and block.mark != f"run by {runner}"):
                continue
            try:
                if block.mark.startswith("not run, "):
                    yield block, block.mark
                elif block.mark and not runner:
                    check_mark(block)
                    yield block, block.mark
                elif NEEDS_A_MARK.search(re.sub("#.*", "", block.code)) and not runner:
                    raise Fault(f"it cannot run in a test; see {Path(__file__).name} for marks")
                elif "grpcurl " in block.code and not shutil.which("grpcurl"):
                    if os.environ.get("CI") == "true":
                        raise Fault("CI needs grpcurl")
                    yield block, "skipped, since grpcurl is not on the PATH"
                else:
                    sandbox = sandbox or Sandbox(programs, cleanup)
                    run_block(block, sandbox)
                    yield block, "ran"
            except Fault as fault:
                yield block, f"WRONG: {fault}"


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^\s:)]+)\)", FENCE.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield link
        elif anchor and target.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", FENCE.sub("", target.read_text()), re.M)
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            if anchor not in anchors:
                yield link


def find_pages() -> Iterator[Path]:
    for folder, folders, files in os.walk(ROOT):
        folders[:] = sorted(set(folders) - NOT_SOURCES(folder, folders))
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".md"))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("programs", type=Path, help="the folder of vorhalt and vorhalt-server")
    parser.add_argument("pages", type=Path, nargs="*", help="default: every page")
    parser.add_argument("--by", metavar="PATH", help="run just the blocks marked 'run by PATH'")
    arguments = parser.parse_args()

    verdicts: list[str] = []
    broken = 0
    for page in arguments.pages or find_pages():
        for link in [] if arguments.by else broken_links(page):
            print(f"{os.path.relpath(page)}: WRONG: the link {link} leads nowhere", flush=True)
            broken += 1
        for block, verdict in check_page(page, arguments.programs.resolve(), arguments.by):
            print(f"{os.path.relpath(page)}:{block.line}: {verdict}", flush=True)
            verdicts.append(verdict)
    wrong = sum(verdict.startswith("WRONG") for verdict in verdicts)
    print(f"{len(verdicts)} examples, {wrong} wrong; {broken} broken links")
    return 0 if verdicts and wrong == broken == 0 else 1


if __name__ == "__main__":
    sys.exit(main())

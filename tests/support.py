"""Running the commands that a player types."""

import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from companion.ui.cli import main

COMMAND = [sys.executable, "-m", "companion"]


@dataclass
class Result:
    code: int
    out: str
    err: str

    def __post_init__(self):
        self.out, self.err = (text.replace(os.linesep, "\n") for text in (self.out, self.err))

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        """The output of `--json` play."""
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def _run(arguments, typed, out):
    err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    stdin = io.TextIOWrapper(typed, encoding="utf-8")
    stdout = io.TextIOWrapper(out, encoding="utf-8", write_through=True)
    code = 0
    with patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
    result = Result(code, out.getvalue().decode(), err.buffer.getvalue().decode())
    assert "Something unexpected" not in result.err, _report()
    return result


def _report():
    from companion.base import paths

    return max((paths.data_dir() / "reports").iterdir()).read_text(encoding="utf-8")


def grimoire(*arguments, input=""):
    """Run a command in this process. An unforeseen error fails the test, with its report."""
    typed = input if isinstance(input, bytes) else input.encode()
    return _run(arguments, io.BytesIO(typed), io.BytesIO())


def grimoire_apart(*arguments, input="", **options):
    """Run a command in a process of its own."""
    typed = input if isinstance(input, bytes) else input.encode()
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, timeout=120, **options)
    return Result(
        done.returncode, *(b.decode(errors="replace") for b in (done.stdout, done.stderr))
    )


class _Replies(io.BytesIO):
    """Standard input that replies to the last line printed."""

    def __init__(self, out, reply):
        super().__init__()
        self.out, self.reply, self.seen = out, reply, 0

    def readline(self, limit=-1):
        printed = self.out.getvalue()
        shown, self.seen = json.loads(printed[self.seen :]), len(printed)
        reply = self.reply(shown)
        return b"" if reply is None else json.dumps(reply).encode() + b"\n"


def converse(arguments, reply):
    """Run a `--json` game, sending `reply(line)` to each line until it gives None."""
    out = io.BytesIO()
    return _run(arguments, _Replies(out, reply), out).lines


def usual_answer(shown):
    """The default, or a sentence where there is writing to do."""
    decision = shown["decision"]
    if "draft" in decision:
        return f"Written at {decision['title']}, for {len(decision['prompt'])} letters of prompt."
    return decision["default"]


class Player:
    """Plays through `play --json`. Each call is a new session; `last` is the last line printed."""

    def __init__(self, *options, command="play"):
        self.arguments = (command, "--json", *options)
        self.last = None

    @classmethod
    def begin(cls, *options, seed=1):
        result = grimoire("new", "--quick", "--seed", seed, *options)
        assert result.code == 0, result.err
        return cls()

    def send(self, *replies):
        """Send answers (text) or whole replies (dicts), and give the last line printed."""
        lines = [json.dumps(r if isinstance(r, dict) else {"answer": r}) + "\n" for r in replies]
        self.last = grimoire(*self.arguments, input="".join(lines)).lines[-1]
        return self.last

    def play(self, until=None, answer=usual_answer):
        """Answer until a decision with this id, or `until(line)`, or the end. Gives every line."""

        def reply(shown):
            assert shown["error"] is None, shown["error"]
            decision = shown["decision"]
            if decision is None or (until(shown) if callable(until) else decision["id"] == until):
                return None
            return {"answer": answer(shown)}

        lines = converse(self.arguments, reply)
        self.last = lines[-1]
        return lines


def pages(journals):
    """The text of every page in a journals folder, in order."""
    return "".join(page.read_text(encoding="utf-8") for page in sorted(journals.glob("*.md")))


def link(path, target):
    """Make a symbolic link, or skip the test."""
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("Windows makes links only in its developer mode, and Wine makes none")


def mostly_heavy(values, quick=1):
    """Parameters for a slow test. `make test` runs the first few, and `make test-all` the rest."""
    return [
        pytest.param(value, marks=() if at < quick else pytest.mark.heavy)
        for at, value in enumerate(values)
    ]

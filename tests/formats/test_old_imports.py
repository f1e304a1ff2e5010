"""Scripts written against the modules of release 1.0, or the API of a later one."""

import importlib
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

from companion.compat.moved import MOVED
from tests.formats.freeze import PICTURE

RELEASE = Path(__file__).parent / "1"
API = json.loads((RELEASE / "api.json").read_bytes())
LATER_API = json.loads((RELEASE.with_name("2") / "api.json").read_bytes())

pytestmark = pytest.mark.filterwarnings("ignore:companion:DeprecationWarning")


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done


def test_a_released_script_prints_what_it_printed(tmp_path):
    (tmp_path / "picture.png").write_bytes(PICTURE)
    done = python("-X", "utf8", RELEASE / "script.py", "picture.png")
    assert done.stdout == (RELEASE / "script.txt").read_text(encoding="utf-8")
    for old in ("sitting.sitting", "base.errors.Trouble", "press.glyph.svg"):
        assert f"DeprecationWarning: companion.{old} is now" in done.stderr


def takes(function, old):
    """Whether each call that fitted the old parameters still fits."""
    now = list(inspect.signature(function).parameters.values())
    renamed = {"session": "sitting", "backends": "minds"}
    names = [each.name if each.name in old else renamed.get(each.name, each.name) for each in now]
    positional = [n for n, p in zip(names, now, strict=True) if p.kind is not p.KEYWORD_ONLY]
    in_order = [name for name in old if name in positional]
    added = [p for n, p in zip(names, now, strict=True) if n not in old]
    return (
        set(old) <= set(names)
        and positional[: len(in_order)] == in_order
        and all(p.default is not p.empty for p in added)
    )


@pytest.mark.parametrize(
    ("api", "name"),
    [(api, n) for api in (API, LATER_API) for n in api],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_released_name_is_there_and_takes_what_it_took(api, name):
    if name.endswith((".meaning", ".convert", ".download")):
        pytest.importorskip("onnxruntime")
    module = importlib.import_module(name)
    for each, was in api[name].items():
        thing = getattr(module, each)
        if isinstance(was, list):
            assert takes(thing, was), each
        for member, parameters in was.items() if isinstance(was, dict) else ():
            assert hasattr(thing, member), (each, member)
            assert not parameters or takes(getattr(thing, member), parameters), (each, member)


def test_every_row_of_the_table_is_of_something_released():
    for old in MOVED:
        module, _, name = old.partition(":")
        assert f"companion.{module}" in API
        assert name in ("", "Page", *API[f"companion.{module}"]), old


def test_an_old_module_can_be_patched_and_starred(monkeypatch):
    from companion.app import new_game

    monkeypatch.setattr("companion.sitting.beginning.new_seed", lambda: 5)
    assert new_game.new_seed() == 5
    python("-c", "from companion.sitting.beginning import *; Beginning, Plan, new_seed")


def test_the_program_itself_uses_no_old_name():
    everything = (
        "import pkgutil, companion\n"
        "for each in pkgutil.walk_packages(companion.__path__, 'companion.'):\n"
        "    if not each.name.startswith('companion.muse.'): __import__(each.name)"
    )
    assert "companion" not in python("-W", "always", "-c", everything).stderr

"""Under Pyodide: turn the staged source, the templates and the standard library into bytecode."""

import json
import marshal
import sys
import warnings
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

STAGED = Path("/pocket")
UNUSED = (
    *("_pyrepl/", "pydoc", "doctest", "pdb.", "bdb.", "xmlrpc/", "wsgiref/", "unittest/"),
    *("mailbox.", "imaplib.", "poplib.", "smtplib.", "ftplib.", "wave.", "optparse."),
    *("modulefinder.", "trace.", "_pydatetime.", "_pydecimal.", "_pyio."),
)
OF_A_COMPUTER = tuple(
    f"companion.{name}"
    for name in (
        *("__main__", "host.computer", "tools", "ui.web.certificate", "ui.web.server", "ui.json"),
        *(
            "ui.web.listener",
            "muse.models.download",
            "muse.models.engine",
            "muse.models.onnx_embedder",
        ),
    )
)


def bytecode(source: bytes, name: str, optimize: int) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def standard_library() -> None:
    (source,) = Path("/lib").glob("python3*.zip")
    target = STAGED / "python_stdlib.zip"
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if name.startswith(UNUSED):
                continue
            data = old.read(name)
            if name.endswith(".py"):
                # Pyodide reads its own docstrings.
                name, data = f"{name}c", bytecode(data, name, 0 if "pyodide" in name else 2)
            new.writestr(zipfile.ZipInfo(name), data)  # the whole zip is sent compressed


def libraries_and_game() -> None:
    for path in sorted((STAGED / "python").rglob("*.py")):
        if path.match("anyio/__init__.py"):  # it reads its own source, to import lazily
            continue
        optimize = 0 if path.is_relative_to(STAGED / "python" / "companion") else 2
        path.with_suffix(".pyc").write_bytes(bytecode(path.read_bytes(), str(path), optimize))
        path.unlink()


def templates() -> None:
    from companion.ui.web import rendering

    for name in rendering.environment().list_templates():
        rendering.environment().get_template(name)


def list_imports() -> None:
    """Name the modules that a snapshot holds, whose files a start from it can do without."""
    import_module("pocket_start").load()
    files = [str(getattr(module, "__file__", "")) for module in list(sys.modules.values())]
    ours = [file for file in files if file.startswith(str(STAGED)) and file.endswith(".pyc")]
    (STAGED / "imports.json").write_text(json.dumps(ours), "utf-8")


def check_imports() -> None:
    """Fail the build, and not a player, if the game needs a library that is not shipped."""
    for path in sorted((STAGED / "python" / "companion").rglob("*.pyc")):
        name = ".".join(path.relative_to(STAGED / "python").with_suffix("").parts)
        if not name.startswith(OF_A_COMPUTER):
            import_module(name.removesuffix(".__init__"))
    files = (str(getattr(module, "__file__", "")) for module in list(sys.modules.values()))
    if missing := [file for file in files if file.partition(".zip/")[2].startswith(UNUSED)]:
        raise ImportError(f"The game imports {', '.join(missing)}. Take it out of UNUSED.")


warnings.simplefilter("ignore", SyntaxWarning)
sys.path.insert(0, str(STAGED / "python"))
standard_library()
libraries_and_game()
list_imports()
templates()
check_imports()

"""Gather the Python libraries that the site ships, at the versions in constraints.txt."""

import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).parents[1]
_PYODIDE = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
_FROM_WHEELS = (
    *("annotated-types", "anyio", "cachetools", "chardet", "cobble", "defusedxml", "fonttools"),
    *("jinja2", "mammoth", "markdown-it-py", "mdit-py-plugins", "mdurl", "nltk"),
    *("platformdirs", "pydantic", "pydantic-core", "pypdfium2", "python-multipart", "starlette"),
    *("tomlkit", "typing-extensions", "typing-inspection"),
)
_UNUSED = (
    *("bin", "share", "pydantic/v1", "pydantic/mypy.py", "pypdfium2_cli"),
    *(f"fontTools/{name}" for name in ("designspaceLib", "merge", "mtiLib", "subset")),
    *(f"fontTools/{name}" for name in ("ufoLib", "varLib/instancer", "voltLib", "svgPath")),
    *("fontTools/diff", "fontTools/qu2cu", "fontTools/varLib/avar", "fontTools/t1Lib"),
    *("fontTools/otlLib/builder.py", "fontTools/misc/symfont.py", "fontTools/varLib/merger.py"),
    *(f"fontTools/feaLib/{name}.py" for name in ("ast", "builder", "parser")),
    *("anyio/_backends/_trio.py", "anyio/pytest_plugin.py", "pydantic/experimental"),
)
# Of NLTK's packages only these are used. Their `__init__` files would import all the others.
_NLTK_PACKAGES = ("metrics", "tokenize")


def install(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--no-compile", "--only-binary", ":all:", "--root-user-action", "ignore"]
    pinned = ["-c", str(ROOT / "constraints.txt"), "--target", str(folder)]
    subprocess.run([*pip, *_PYODIDE, *pinned, *_FROM_WHEELS], check=True)
    _copy_pure_python("markupsafe", folder)
    nltk = folder / "nltk"
    unused = [each for each in nltk.iterdir() if each.is_dir() and each.name not in _NLTK_PACKAGES]
    for path in (*unused, *(folder / name for name in _UNUSED)):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for pattern in ("fontTools/varLib/interpolatable*.py", "**/*.pyi"):
        for path in folder.glob(pattern):
            path.unlink()
    for path in nltk.rglob("__init__.py"):
        path.write_bytes(b"")


def _copy_pure_python(name: str, folder: Path) -> None:
    """Copy a library from this environment, without the C that only speeds it up."""
    for file in metadata.files(name) or ():
        if file.suffix == ".py" or ".dist-info" in file.parts[0]:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), folder / file)

"""Write the site's credits: all that it ships, with the text of each licence."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|ofl", re.IGNORECASE)
_NOT_SHIPPED = (
    *("esbuild", "@esbuild/", "@types/", "undici-types", "ws"),
    *("flatbuffers", "guid-typescript", "long", "platform", "protobufjs", "@protobufjs/"),
)
_WITHIN_OTHERS = """\
Pyodide (MPL-2.0, https://mozilla.org/MPL/2.0/) is shipped unchanged, but that its standard
library is compiled. Its source is at https://github.com/pyodide/pyodide. It holds CPython
(PSF-2.0, https://docs.python.org/3/license.html), Emscripten (MIT) and SQLite (public domain).

typst.ts holds Typst. Both are under Apache-2.0, whose text is given below, under pypdfium2.

The muse's small model is all-MiniLM-L6-v2 by Sentence Transformers, unchanged from Xenova's ONNX
form of it (https://huggingface.co/Xenova/all-MiniLM-L6-v2). It is under Apache-2.0 too.

Only a part of NLTK, of fontTools and of pydantic is shipped. NLTK's __init__ files are emptied."""


def text(root: Path, libraries: Path, node_modules: Path) -> str:
    fonts = sorted((root / "companion").glob("*/typefaces/*.txt"))
    sections = [
        _section("The GRIMOIRE companion", [root / "CREDITS.md", root / "LICENSE"]),
        _WITHIN_OTHERS,
        _section("The typefaces", fonts),
        *_from_npm(node_modules),
        _section("ONNX Runtime, and what it holds", _onnx_runtime_notices()),
        *_from_pypi(libraries),
    ]
    return f"\n\n{'=' * 72}\n\n".join(sections)


def _from_npm(modules: Path) -> Iterator[str]:
    for file in sorted((*modules.glob("*/package.json"), *modules.glob("@*/*/package.json"))):
        about = json.loads(file.read_bytes())
        if not about["name"].startswith(_NOT_SHIPPED):
            licences = [path for path in file.parent.iterdir() if _LICENCE_FILE.match(path.name)]
            yield _section(f"{about['name']} {about['version']} ({about['license']})", licences)


def _onnx_runtime_notices() -> list[Path]:
    """Its packages on npm have none of these texts, and its wheel has them."""
    wheel = distribution("onnxruntime")
    names = ("LICENSE", "ThirdPartyNotices.txt")
    return [Path(str(wheel.locate_file(f"onnxruntime/{name}"))) for name in names]


def _from_pypi(libraries: Path) -> Iterator[str]:
    for each in sorted(distributions(path=[str(libraries)]), key=lambda each: each.name.lower()):
        files = [file for file in each.files or () if ".dist-info" in file.parts[0]]
        licences = [libraries / file for file in files if _LICENCE_FILE.search(str(file))]
        named = str(
            each.metadata.json.get("license_expression") or each.metadata.json.get("license", "")
        )
        yield _section(f"{each.name} {each.version} {named.partition(chr(10))[0]}", licences)


def _section(title: str, files: Iterable[Path]) -> str:
    texts = (path.read_text("utf-8", "replace").strip() for path in sorted(files))
    return "\n\n".join((title, *texts))

"""Build the site: `python -m pocket.build FOLDER`. It works on any HTTPS host, under any path."""

import base64
import gzip
import hashlib
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from companion.app.play import preload
from companion.host.computer.typst_typesetter import TypstTypesetter
from companion.host.typesetter import TypstDocument
from companion.ui.web import guard, rendering
from companion.ui.web.pages import files as served
from pocket import credits, libraries, wanted

HERE, ROOT = Path(__file__).parent, Path(__file__).parents[1]
NPM = HERE / "node_modules"
LIBRARIES = ROOT / "dist" / "libraries"
Files = dict[str, bytes]  # by their path in the site

# Archives that are unpacked when one of these modules is first imported.
LATER_LIBRARIES = {
    "books": ("nltk", "regex", "defusedxml", "mammoth", "cobble", "chardet"),
    "pdfium": ("pypdfium2", "pypdfium2_raw", "pypdfium2_cfg"),
    "fonts": tuple(f"companion.press.formats.{n}" for n in ("printing", "pdf", "glyph_sheet")),
}
_SCRIPTS = ("shell.js", "game.js", "tasks.js")  # each is sent as one file with all that it imports
_LATER = (
    *(f"python/{name}.archive" for name in LATER_LIBRARIES),
    *("typst/", "age.js", "static/Noto", "static/EBGaramond-Bold", "credits.txt"),
)
_OF_A_COMPUTER = ("__pycache__", "cli", "screen", "plain", "photo")
_SEEN_BY_THE_BROWSER = (".html", ".js", ".css", ".svg", ".png", ".webmanifest", ".ttf", ".txt")
_TYPES = {
    **{".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"},
    **{".html": "text/html; charset=utf-8", ".txt": "text/plain; charset=utf-8"},
    **{".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png", ".ttf": "font/ttf"},
    **{".json": "application/json", ".webmanifest": "application/manifest+json"},
}
_ICON_SIZES = (180, 192, 512)
_PAPER = "#f8f2e4"


def build(site: Path) -> None:
    shutil.rmtree(LIBRARIES, ignore_errors=True)
    libraries.install(LIBRARIES)
    files = {**from_source(), **_from_npm(), **wanted.files(NPM), **_for_the_home_screen()}
    publish({**files, "credits.txt": credits.text(ROOT, LIBRARIES, NPM).encode()}, site)


def from_source() -> Files:
    """The files that a change to the game changes. `LIBRARIES` must be there."""
    with tempfile.TemporaryDirectory() as temporary:
        staged = Path(temporary)
        os.environ["GRIMOIRE_HOME"] = str(staged / "grimoire")
        shutil.copytree(LIBRARIES, staged / "python")
        return {**_python(staged), **_static()}


def publish(files: Files, site: Path) -> None:
    """Write the files, with the shell and the service worker that name them."""
    worker = (HERE / "workers" / "service_worker.js").read_text("utf-8")
    release = hashlib.sha256(b"".join(files[path] for path in sorted(files))).hexdigest()[:12]
    listed, written = {}, {}
    for path, data in {**files, "index.html": _shell(release)}.items():
        # A host may compress nothing, so what only our own scripts fetch is sent compressed.
        packed = not path.endswith(_SEEN_BY_THE_BROWSER)
        sent = _packed(data, site / f"{path}.packed") if packed else data
        written[f"{path}.packed" if packed else path] = sent
        listed[path] = {
            "digest": base64.b64encode(hashlib.sha256(sent).digest()).decode(),
            "size": len(sent),
            "type": _TYPES.get(Path(path).suffix, "application/octet-stream"),
            "packed": packed,
            "later": comes_later(path),
        }
    filled = worker.replace("const FILES = {};", f"const FILES = {json.dumps(listed)};")
    if (site / "service_worker.js").exists():
        shutil.rmtree(site)
    for path, data in {**written, "service_worker.js": filled.encode()}.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(data)


def _packed(data: bytes, earlier: Path) -> bytes:
    """Compressing is slow, so what an earlier build made of the same data is used again."""
    with suppress(OSError, EOFError, zlib.error):
        if gzip.decompress(sent := earlier.read_bytes()) == data:
            return sent
    return gzip.compress(data, mtime=0)


def comes_later(path: str) -> bool:
    """Whether a first visit can begin to play without this file."""
    return path.startswith((*_LATER, wanted.FOLDER))


def _python(staged: Path) -> Files:
    """The game and its libraries as bytecode, with the seven books already scored."""
    code, data = staged / "python", staged / "python" / "companion" / "_data"
    shutil.copytree(ROOT / "companion", data.parent, ignore=shutil.ignore_patterns(*_OF_A_COMPUTER))
    for name in ("prompts", "corpora"):
        shutil.copytree(ROOT / name, data / name)
    (data / "docs").mkdir()
    for name in ("rules.md", "story.md", "interludes.md"):
        shutil.copy(ROOT / "docs" / name, data / "docs")
    for path in (HERE / "python").glob("*.py"):
        shutil.copy(path, code)
    for path in code.glob("*.dist-info"):
        shutil.rmtree(path)
    later = {name: f"python/{a}.archive" for a, names in LATER_LIBRARIES.items() for name in names}
    (code / "later.json").write_text(json.dumps(later), "utf-8")
    for load in preload.for_books():
        load()
    subprocess.run(["node", HERE / "compile.mjs", staged], check=True)

    for name in ("Regular", "Italic"):  # the worker takes these from the pages' own
        (code / "companion" / "glyph" / "typefaces" / f"EBGaramond-{name}.ttf").unlink()
    # The worker links this before Python starts, and Python needs only to find its name.
    (compiled,) = (code / "pydantic_core").glob("*.so")
    linked = {"python/pydantic_core.wasm": compiled.read_bytes()}
    compiled.unlink()
    compiled.with_name("_pydantic_core.so").touch()
    imports = set(json.loads((staged / "imports.json").read_bytes()))
    archives: dict[str, Files] = {}
    for path in _files_under(code):
        place = f"/pocket/{path.relative_to(staged).as_posix()}"
        package = path.relative_to(code).parts[0].partition(".")[0]
        archive = later.get(package, "python/game.archive")
        if path.suffix == ".ttf":  # only a book needs the rest of them
            archive = "python/fonts.archive"
        elif place in imports:
            archive = "python/imports.archive"
        archives.setdefault(archive, {})[place] = path.read_bytes()
    for name in ("books", "templates"):
        for path in _files_under(staged / "grimoire" / "cache" / name):
            place = f"/{path.relative_to(staged).as_posix()}"
            archives["python/game.archive"][place] = path.read_bytes()
    standard = {"python/python_stdlib.zip": (staged / "python_stdlib.zip").read_bytes()}
    return standard | linked | {name: _archive(held) for name, held in archives.items()}


def _files_under(folder: Path) -> Iterable[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _archive(files: Files) -> bytes:
    """As `unpack` in `workers/file_system.js` reads it, with no copying and no Python."""
    index = json.dumps([[path, len(data)] for path, data in files.items()]).encode()
    return b"".join((struct.pack(">I", len(index)), index, *files.values()))


def _from_npm() -> Files:
    compiler = NPM / "@myriaddreamin" / "typst-ts-web-compiler" / "pkg"
    pyodide = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
    paths = {
        **{f"python/{name}": NPM / "pyodide" / name for name in pyodide},
        "typst/compiler.mjs": compiler / "typst_ts_web_compiler.mjs",
        "typst/compiler.wasm": compiler / "typst_ts_web_compiler_bg.wasm",
        "typst/DejaVuSansMono.ttf": NPM / "dejavu-fonts-ttf" / "ttf" / "DejaVuSansMono.ttf",
    }
    bundle = [
        "npx",
        "--no",
        "--",
        "esbuild",
        "age-encryption",
        "--bundle",
        "--minify",
        "--format=esm",
    ]
    age = subprocess.run(bundle, cwd=HERE, check=True, stdout=subprocess.PIPE).stdout
    return {"age.js": age} | {name: path.read_bytes() for name, path in paths.items()}


def _static() -> Files:
    own = [*(HERE / "scripts").iterdir(), *(HERE / "workers").glob("*.js")]
    files = {name: path.read_bytes() for name, path in served.FILES.items()}
    files = {name: data for name, data in files.items() if not name.endswith(".css")}
    files["night.css"] = served.FILES["night.css"].read_bytes()  # the rest are in styles.css
    files |= {name: make() for name, make in served.GENERATED.items()}
    assert not {path.name for path in own} & set(files), "two scripts have one name"
    files |= {path.name: path.read_bytes() for path in own if path.name != "service_worker.js"}
    return {f"static/{name}": data for name, data in _bundled(files).items()}


def _bundled(files: Files) -> Files:
    """The files, with `_SCRIPTS` in place of the modules that they import."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, data in files.items():
            (folder / name).write_bytes(data)
        options = ["--bundle", "--format=esm", "--minify-whitespace", "--log-level=warning"]
        options += ["--outdir=bundled", "--metafile=bundled/about.json"]
        esbuild = shutil.which("esbuild", path=NPM / ".bin") or "esbuild"
        subprocess.run([esbuild, *_SCRIPTS, *options], cwd=folder, check=True)
        within = json.loads((folder / "bundled" / "about.json").read_bytes())["inputs"]
        bundles = {name: (folder / "bundled" / name).read_bytes() for name in _SCRIPTS}
    return {name: data for name, data in files.items() if name not in within} | bundles


def _shell(release: str) -> bytes:
    template = rendering.environment().from_string((HERE / "shell.html").read_text("utf-8"))
    # With `prefers`, a page leaves out its scripts. The shell loads them once it can serve them.
    page = template.render(static="static", theme="", path="", notices=[], prefers=["shell"])
    # No form is ever sent to the host. A page cannot set `frame-ancestors`; see `start.js`.
    policy = guard.HEADERS["Content-Security-Policy"].replace(
        "form-action 'self'", "form-action 'none'"
    )
    policy = policy.replace("frame-ancestors 'none'", "manifest-src 'self'")
    meta = Markup('<meta http-equiv="Content-Security-Policy" content="{}">').format(policy)
    page = page.replace(
        "<title>", f'{meta}\n<meta name="referrer" content="no-referrer">\n<title>', 1
    )
    return page.replace("<html ", f'<html data-release="{release}" ', 1).encode()


def _for_the_home_screen() -> Files:
    """The manifest, and icons with the margin that a phone may cut off."""
    page = (
        "#let side = int(sys.inputs.size) * 1pt\n"
        f'#set page(width: side, height: side, margin: side / 8, fill: rgb("{_PAPER}"))'
    )
    source = f'{page}\n#image("icon.svg", width: 100%)'.encode()
    files = {"main.typ": source, "icon.svg": (rendering.STATIC / "icon.svg").read_bytes()}
    document, typesetter = TypstDocument(files, "main.typ"), TypstTypesetter()
    icons = {
        f"icon-{size}.png": typesetter.png_pages(
            replace(document, inputs={"size": str(size)}), ppi=72
        )[0]
        for size in _ICON_SIZES
    }
    manifest = {
        **{"name": "Grimoire", "description": "A solo journaling game.", "display": "standalone"},
        **{"start_url": ".", "scope": ".", "background_color": _PAPER, "theme_color": _PAPER},
        "icons": [
            {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
            for size in _ICON_SIZES
        ],
    }
    return {**icons, "manifest.webmanifest": json.dumps(manifest).encode()}


if __name__ == "__main__":
    build(Path(sys.argv[1]))

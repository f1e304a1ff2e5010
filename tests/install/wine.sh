#!/usr/bin/env bash
# Run Python for Windows on this checkout, under Wine: `tests/install/wine.sh -m pytest -q`.
# It needs micromamba and uv, and Debian's wine and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=${WINE_WORK:-$root/.venv/wine}
python=$work/python

for program in wine x86_64-w64-mingw32-gcc micromamba uv; do
    command -v $program >/dev/null || { echo "Install $program first; see the top of $0." >&2; exit 1; }
done
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
export WINEPATH="Z:$python/Library/bin" LC_ALL=C.UTF-8
unset PYTHONDONTWRITEBYTECODE  # starting is slow enough

if [ ! -e "$work/ready" ]; then
    rm -rf "$python" "$WINEPREFIX"
    micromamba create -y -q -p "$python" --platform win-64 -c conda-forge python=3.11
    rm -rf "${python:?}/lib"  # to Windows, the same folder as Lib
    # Wheels written in Rust import this library, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T size) { return RtlGenRandom(to, size); }
C
    wine winecfg -v win10
    # Wine links these to the real home folder.
    find "$WINEPREFIX/drive_c/users" -type l -exec sh -c 'rm "$1" && mkdir "$1"' - {} \;
    touch "$work/ready"
fi

uv pip install --quiet --compile-bytecode --python-platform windows --python-version 3.11 \
    --only-binary :all: --target "$python/Lib/site-packages" \
    -c "$root/constraints.txt" -r "$root/pyproject.toml" --extra dev
echo "Z:$root" >"$python/Lib/site-packages/checkout.pth"

cd "$root"
# Under Wine, Python cannot start with a file for its output. Pipes will do.
: | wine "$python/python.exe" "$@" 2>&1 | cat

"""Find a drawing's strokes in a printed book."""

import re

from pypdf import PdfReader


def _drawn(holder):
    for each in holder["/Resources"].get("/XObject", {}).values():
        if (form := each.get_object())["/Subtype"] == "/Form":
            yield form.get_data()
            yield from _drawn(form)


def stroked_paths(pdf):
    """Where each path of a PDF's vector pictures begins, in the units of its SVG."""
    streams = b"\n".join(data for page in PdfReader(pdf).pages for data in _drawn(page))
    return {complex(int(x), int(y)) for x, y in re.findall(rb"(?<!\S)(-?\d+) (-?\d+) m\s", streams)}

"""Find a drawing's strokes in a printed book."""

import re

from pypdf import PdfReader


def stroked_paths(pdf):
    """Where each vector path of a PDF begins, in the units of the SVG from which it came."""
    pages = b"\n".join(page["/Contents"].get_data() for page in PdfReader(pdf).pages)
    return {complex(int(x), int(y)) for x, y in re.findall(rb"(?<!\S)(-?\d+) (-?\d+) m\s", pages)}

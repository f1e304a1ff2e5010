"""Find a drawing's strokes in a printed book."""

from pypdf import PdfReader


def stroked_paths(pdf):
    """Where each path of a PDF begins, in the units of the SVG from which it came."""
    contents = (page.get_contents() for page in PdfReader(pdf).pages)
    operations = (each for content in contents if content for each in content.operations)
    return {complex(*map(float, numbers)) for numbers, operator in operations if operator == b"m"}

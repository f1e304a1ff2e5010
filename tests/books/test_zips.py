"""A zip that understates a member's size is refused without being inflated."""

import io
import tracemalloc
import zipfile

import pytest

from companion.base.errors import UserError
from companion.content.books import docx_reader


def test_a_word_document_that_understates_its_size_takes_little_memory(tmp_path):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(20_000_000))
        archive.getinfo("word/document.xml").file_size = 100
    (path := tmp_path / "novel.docx").write_bytes(data.getvalue())
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="Word document"):
            docx_reader.read(path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()

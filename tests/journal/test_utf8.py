"""Whatever is saved as UTF-8 reads back exactly, however much it looks like something else."""

import json
import tempfile
from datetime import date
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from companion.base import settings as game_settings
from companion.base.files import read_text
from companion.base.limits import STORED_LIMIT
from companion.base.toml import read_toml
from companion.journal.drafts import Drafts
from companion.journal.folder import Folder
from companion.journal.pages.entry_format import Block

SCRIPTS = [
    *("word", "Zoë’s", "żółć", "луна", "φεγγάρι", "ירח", "قمر", "चाँद", "จันทร์", "月が出た。", "달"),
    *("🌙", "👩🏽‍🚀", "e\u0301", "\ufffd", "Ã©"),
]
CONTROLS = ["\0", "\0" * 300, "a\0b\0c\0d\0e\0f\0", "\x01", "\x1b[0m", "\x7f", "\x85", "\u2028"]
OTHER_ENCODINGS = [
    *("+AGE-", "+/v8-", "~{", "~{<:Ky~}", "\x1b$B$3$s\x1b(B", "\x1b$)C\x0e!!\x0f"),
    *('<meta charset="shift_jis"> ~\\', '<?xml encoding="utf-7"?>', "# coding: cp037\n"),
]
OTHER_FORMATS = ["BM", "MZ", "GIF89a", "%PDF-", "OTTO", "PK\x03\x04"]

# A carriage return is read as a line end, and a byte order mark is dropped from a file's start.
any_text = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"), max_size=5)
scraps = st.sampled_from([*SCRIPTS, *CONTROLS, *OTHER_ENCODINGS, *OTHER_FORMATS, " ", "\n"])
short_texts = st.lists(scraps | any_text, min_size=1, max_size=8).map("".join)
# Longer than what chardet samples, with nothing but ASCII between its ends.
long_texts = st.tuples(short_texts, short_texts).map(("The night went on. " * 12_000).join)
texts = st.one_of(short_texts, short_texts, short_texts, long_texts)


def a_folder():
    return Path(tempfile.mkdtemp(dir=".")).resolve()


@settings(max_examples=100)
@given(texts)
@example("\0" * 4000 + "The end.")
def test_a_page(text):
    root = a_folder()
    journal = Folder(root).create("Yen", {}, [], {})
    block = Block("Dusk", "Why?", prose=f"So {text} ends.")
    journal.save({}, [], {"turn": 1}, [block], night=date(2026, 12, 25), title="Yen")
    reopened = Folder(root)
    assert [entry.prose for entry in reopened.open(journal.id).entries()] == [block.prose]
    assert reopened.catalogue.doubtful_encodings() == {}


@settings(max_examples=300)
@given(texts)
@example("a\0b\0c\0d\0e\0f\0")
@example("\x1b$B$3$s\x1b(B")
@example('<meta charset="shift_jis"> ~\\')
def test_a_draft(text):
    drafts = Drafts("yen")
    path = drafts.type("key", text)
    assert drafts.own("key").text() == text
    assert read_text(path, STORED_LIMIT) == text


@settings(max_examples=100)
@given(texts)
def test_a_pack(text):
    pack = {"prompt": [{"id": "mine", "card": "7H", "text": text}]}
    file = a_folder() / "research.toml"
    file.write_bytes(f"[[prompt]]\nid = 'mine'\ncard = '7H'\ntext = {in_toml(text)}\n".encode())
    assert read_toml(file) == pack


@settings(max_examples=100)
@given(texts)
def test_settings(text):
    book = f"My {text} book"
    file = game_settings.settings_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(f"book = {in_toml(book)}\n".encode())
    assert game_settings.load().book == book


def in_toml(text):
    """A string with only those characters escaped that TOML does not allow."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

"""Whatever a player does, and in whatever order, every output has only what stands in public.
And the book has all of that, with every line of ours.

For a long run: PRIVACY_SEEDS=0:500 pytest -m '' -n auto tests/privacy/test_property.py
Set PRIVACY_RELEASE to a checkout of release 1.1 too, and it writes a journal for each seed.
"""

import json
import os
import re
from pathlib import Path

import pytest

from companion import Library
from tests.formats.saves import saves
from tests.privacy import released
from tests.privacy.outputs import OUTPUTS, SLOW_OUTPUTS, Game, markdown_book
from tests.privacy.reader import NAME, line, names_in
from tests.privacy.writer import Writer
from tests.support import mostly_heavy

SEEDS = range(*map(int, os.environ.get("PRIVACY_SEEDS", "0:4").split(":")))
RELEASE = os.environ.get("PRIVACY_RELEASE")
FROZEN = saves("2", "private.tar.xz")
ROUNDS, STEPS = 3, 15


@pytest.mark.parametrize("seed", mostly_heavy(SEEDS))
def test_only_what_stands_is_given_out(seed, mock):
    play_and_read(Writer(seed), mock, ROUNDS, slowly=seed % 8 == 3)


@pytest.mark.heavy
@pytest.mark.parametrize("seed", SEEDS if RELEASE else range(len(FROZEN)))
def test_so_too_in_a_journal_that_the_last_release_wrote(seed, mock):
    files = released.files_of(seed, Path(RELEASE)) if RELEASE else FROZEN[str(seed)]
    for path, data in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(data)
    writer = Writer(seed, json.loads(files["shown.json"]))
    for _ in range(8):  # before this version has made any move
        writer.step(answer=0, undo=0, brunch=0, retire=0, inherit=0)
    read_all(writer, mock, OUTPUTS)
    play_and_read(writer, mock, 1, slowly=seed % 16 == 7)


def play_and_read(writer, mock, rounds, slowly):
    for done in range(1, rounds + 1):
        for _ in range(STEPS):
            writer.step()
        read_all(writer, mock, OUTPUTS + (SLOW_OUTPUTS if slowly and done == rounds else []))


def read_all(writer, mock, outputs):
    standing, public = writer.standing(), []
    for session in (*map(Library().open, writer.games[:-1]), writer.session):
        public.append(
            standing[session.id]
        )  # an heir may also be told what stands of the ancestor's
        game = Game(session, mock.requests, is_first=len(public) == 1)
        texts = {read: read(game) for read in outputs}
        for read, text in texts.items():
            assert_no_secret(writer, public, read.__name__, text)
        assert_nothing_missing(writer, public[-1], texts[markdown_book])
    assert Library().open(writer.session.id).entries() == writer.session.entries()


def assert_no_secret(writer, public, output, text):
    unsure = set().union(*(each.unsure for each in public))
    allowed = unsure.union(writer.typed, *(each.names for each in public))
    for name in names_in(text) - allowed:
        leaks = re.findall(f"(?is).{{0,150}}{name}.{{0,80}}", text)
        pytest.fail(f"{output} gives {name} away: {leaks}\n{steps_with(writer, name)}", False)
    words, standing = line(text), set().union(*(each.sentences for each in public))
    for sentence in set(map(line, writer.wordings)) - standing:
        if sentence in words and not names_in(sentence) & unsure:
            steps = steps_with(writer, *names_in(sentence))
            pytest.fail(f"{output} has a wording that does not stand:{sentence}\n{steps}", False)


def assert_nothing_missing(writer, standing, book):
    words = line(book)
    for sentence in standing.sentences:
        if sentence not in words:
            steps = steps_with(writer, *names_in(sentence))
            pytest.fail(f"The book lacks:{sentence}\n{steps}", False)
    for head in standing.prompts:
        lacking = [each for each in our_words(head, writer) if each.strip() not in words]
        assert not lacking, head
    assert not re.search(r"(?<![\w,])…", book), "a hole"


def our_words(head, writer):
    """The stretches of an entry's prompt between the names and quotations that it takes.

    An echo, a reminder, the first words and words of power may go with all that frames them.
    """
    quoted = "\n".join(row[1:].strip() for row in head.split("\n") if row.startswith(">"))
    paragraphs = re.sub(r"(?s)\*<small>.*|\*Left.*", "", quoted).split("\n\n")
    if "first page again" in head or "The wizard" in head:
        return
    words = {word for name in writer.lore for word in re.findall(r"\w{3,}", name)} - {"the"}
    taken = rf"(?:[\w']+ ){{0,3}}(?:{'|'.join([*sorted(words, reverse=True), NAME, '…'])})"
    for text in (" ".join(each.split()) for each in paragraphs):
        quotation = set(line(text.rpartition(": “")[2]).split())
        if any(quotation <= set(line(each).split()) for each in writer.wordings):
            continue  # an echo of a sentence whose name was hidden
        if not re.search(rf"(?i): “.*({NAME}|#quote-|“).*”$|(wrote|said): “", text):
            pattern = rf"(?i)(?:the word )?“[^“”]*”|{taken}"
            yield from map(line, re.split(pattern, text))


def steps_with(writer, name):
    return "\n".join(each for each in writer.steps if name in each)

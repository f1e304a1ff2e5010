"""Keep the one half-made drawing of each place: a glyph, an entry's sketch, or the cover.

Each opening of the pad has a name, and counts its changes. A draft's `version` is the count of
every pad that it grew from. So a save that comes late is known to be old, and two pads that drew
apart are known to have done so: then the strokes of both are kept.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from companion.app.reading.game_reader import GameReader
from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.glyph import drawing_files
from companion.glyph.drawing import Drawing, Stroke, as_data, parse
from companion.journal.draft_keys import key_at
from companion.journal.drafts import unwritable
from companion.journal.logs.log_lines import MoveLine
from companion.rules.grimoire.state import State

_COUNT = re.compile(r"([a-z0-9]{1,20})-([0-9]{1,9})")
_GLYPH, _SKETCH, COVER = "spell-", "sketch", "cover"
_PLACE = re.compile(rf"{_GLYPH}[0-9]{{1,9}}|{_SKETCH}-[0-9a-f]{{16}}|{COVER}")


@dataclass(frozen=True)
class PadDrawing:
    """A drawing as the pad holds it. `scan` and `base` are the names of stored drawings."""

    strokes: tuple[Stroke, ...] = ()
    alone: bool = False
    scan: str = ""  # the one whose photograph lies under the strokes
    base: str = ""  # the one that the glyph had when this was begun
    version: Mapping[str, int] = field(default_factory=dict, compare=False)

    @classmethod
    def read(cls, text: str, version: str | None = None) -> "PadDrawing":
        """From JSON, with the `version` given or else its own: `PAD-COUNT PAD-COUNT`."""
        drawing, data = parse(text)
        counts = _COUNT.findall(str(data.get("version", "")) if version is None else version)
        scan, base = (str(data.get(name) or "") for name in ("scan", "base"))
        latest = {pad: count for count, pad in sorted((int(n), pad) for pad, n in counts)}
        return cls(drawing.strokes, drawing.alone, scan, base, latest)

    @classmethod
    def stored(cls, name: str, journals: Path) -> "PadDrawing":
        """A glyph's drawing, to go on from. It is blank if there is none, or that is missing."""
        found = drawing_files.load(name, journals) or Drawing()
        return cls(found.strokes, found.alone, name if found.scan else "", name)

    def as_data(self) -> dict[str, Any]:
        return as_data(Drawing(self.strokes, self.alone)) | {"scan": self.scan, "base": self.base}

    @property
    def names(self) -> list[str]:
        """Its version, as the pad sends it."""
        return [f"{pad}-{count}" for pad, count in self.version.items()]

    def knows(self, other: "PadDrawing") -> bool:
        """Whether this grew from every change that made the other."""
        return all(self.version.get(pad, -1) >= count for pad, count in other.version.items())


def glyph_place(spell: int) -> str:
    return f"{_GLYPH}{spell}"


def sketch_place(game: GameReader, editor: str) -> str:
    """The place of a sketch for the editor at this place.

    It is the same for a prompt when it is asked and when it is answered later, and for a scene
    whatever its subject is called. Each free entry and each scene has its own.
    """
    kind, _, name = editor.partition(":")
    with game.lock:
        journal, which = game.journal, editor
        if kind == "head" and name in journal.log.moves:
            which = _prompt_after(game, journal.log.lineage(journal.log.moves[name]))
        elif kind == "entry":
            moves = journal.lineage()
            made = (at for at, move in enumerate(moves) if name in (e.id for e in move.entries))
            which = _prompt_after(game, moves[:at]) if (at := next(made, 0)) else editor
        elif kind in ("free", "scene"):
            known = game.state.entities.values() if isinstance(game.state, State) else ()
            who = next((each.id for each in known if each.name == name), name)
            earlier = [entry.id for entry in journal.entries() if entry.about.get("kind") == kind]
            which = f"{kind}:{who}:{earlier[-1:]}"
    return f"{_SKETCH}-{hashlib.sha256(which.encode(errors='replace')).hexdigest()[:16]}"


def _prompt_after(game: GameReader, moves: list[MoveLine]) -> str:
    """What names the prompt that follows these moves. A pass or a correction leaves it as it is."""
    last = next((move for move in reversed(moves) if "decision" in move.answer), moves[0])
    return key_at(game.journal.log, last)


class DrawingDraft:
    """The draft at one place."""

    def __init__(self, game: GameReader, place: str, kept: str = "") -> None:
        """`kept` names the drawing that the place has, if that is not in the game's state."""
        if not _PLACE.fullmatch(place):
            raise UserError("That drawing belongs nowhere. Open the drawing pad again.")
        self._game, self.place, self._kept = game, place, kept
        self._file = paths.data_dir() / "drawing-drafts" / game.id / f"{place}.json"

    @property
    def kept(self) -> PadDrawing:
        """What the place has without its draft: the glyph's drawing, or a blank for a sketch."""
        name = self._kept
        with self._game.lock:
            if isinstance(state := self._game.state, State):
                spells = (*state.spells, *state.finished)
                name = next(
                    (s.drawing for s in spells if glyph_place(s.number) == self.place), name
                )
        return PadDrawing.stored(name, self._game.journals)

    def load(self) -> PadDrawing | None:
        """The draft, if there is one, on the glyph as it is now."""
        with self._game.lock:
            self._take_in_released_drafts()
            draft, ended = self._read()
            return None if ended else self.up_to_date(draft)

    def save(self, sent: PadDrawing) -> PadDrawing | None:
        """Put a pad's drawing on the disk. If more than that is kept, all of it is given back."""
        if not sent.version:
            raise UserError("That draft has no name. Open the drawing pad again.")
        with self._game.lock:
            held, ended = self._read()
            if held.knows(sent):
                return None
            draft = self.up_to_date(sent)
            if not (ended or sent.knows(held)):
                draft = _both(draft, self.up_to_date(held))
            self._write(draft)
            return None if draft == sent and sent.knows(draft) else draft

    def end(self, finished: PadDrawing) -> None:
        """A pad's drawing has been kept. The draft goes, unless another pad has added to it."""
        with self._game.lock, suppress(UserError):
            held, ended = self._read()
            if ended or finished.knows(held):
                self._write(PadDrawing(version=finished.version), ended=True)

    def give_back(self, name: str) -> None:
        """Make a stored drawing the draft, now that keeping it has been undone."""
        with self._game.lock, suppress(UserError):  # it is among the earlier glyphs in any case
            undone = replace(PadDrawing.stored(name, self._game.journals), base=self.kept.base)
            held, ended = self._read()
            self._write(undone if ended else _both(undone, self.up_to_date(held)))

    def up_to_date(self, drawing: PadDrawing) -> PadDrawing:
        """If the glyph has changed since this was begun: the glyph as it is, and what this adds."""
        kept = self.kept
        if drawing.base == kept.base:
            return drawing
        base = PadDrawing.stored(drawing.base, self._game.journals)
        old = {*base.strokes, *kept.strokes}
        return PadDrawing(
            (*kept.strokes, *(stroke for stroke in drawing.strokes if stroke not in old)),
            kept.alone if drawing.alone == base.alone else drawing.alone,
            kept.scan or ("" if drawing.scan == base.scan else drawing.scan),
            kept.base,
            drawing.version,
        )

    def _read(self) -> tuple[PadDrawing, bool]:
        """What is on the disk, and whether that is no draft, but at most the version of one."""
        with suppress(OSError, UserError, UnicodeError):
            text = self._file.read_text(encoding="utf-8")
            return PadDrawing.read(text), json.loads(text).get("ended") is True
        return PadDrawing(), True

    def _write(self, draft: PadDrawing, *, ended: bool = False) -> None:
        data = draft.as_data() | {"version": " ".join(draft.names), "ended": ended}
        parse(text := json.dumps(data, separators=(",", ":")))  # two together may be too many
        try:
            write_whole(self._file, text.encode(), private=True)
            self._game.host.make_durable()
        except OSError as error:
            raise unwritable(self._file.parent, error) from error

    def _take_in_released_drafts(self) -> None:
        """Release 1.1 kept a file for each pad, and one folder for all of a game's sketches.

        Those do not say which entry they were for, so the next sketch to be opened has them.
        """
        folder = self._file.with_name(_SKETCH if self.place.startswith(_SKETCH) else self.place)
        for path in sorted(folder.glob("*.json")):
            with suppress(OSError, UserError, UnicodeError):
                old = self.up_to_date(PadDrawing.read(path.read_text(encoding="utf-8"), path.stem))
                held, ended = self._read()
                self._write(old if ended else _both(self.up_to_date(held), old))
                path.unlink()


def _both(first: PadDrawing, second: PadDrawing) -> PadDrawing:
    """All that either of two drawings holds."""
    pads = {*first.version, *second.version}
    return replace(
        first,
        strokes=tuple(dict.fromkeys((*first.strokes, *second.strokes))),
        scan=first.scan or second.scan,
        version={p: max(first.version.get(p, 0), second.version.get(p, 0)) for p in sorted(pads)},
    )

"""Store drafts, and copies of recent saves, outside the journals. All of it is private.

A game's drafts lie in one folder outside the journals, so they outlive its renaming:

    KEY.TOKEN.md      text being typed; each session, and each editor in a browser, has its own
    KEY.ID.saving     a save that has begun
    KEY.ID.saved      a save that reached its page
    older/            the same, once there are many, so that a move need not list them all
    conflicts/        pages as they were before their git conflicts were resolved
    ledger            how far each editor has got: see `draft_ledger.py`
    declined          digests of the names that the player does not want remembered
    home              the journals folder in which the game began to be written

KEY stands for the decision at which the text was written: see `draft_keys.py`. Or it stands for a
prompt whose dealing was undone, and for which the text waits.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.base import paths
from companion.base.errors import UserError
from companion.base.files import write_whole
from companion.base.limits import STORED_LIMIT, check_length
from companion.journal import disk
from companion.journal.folder_scan import modified
from companion.journal.logs.log_lines import Record, record_of
from companion.journal.pages import escaping, page_parser
from companion.journal.pages.entry_format import Block

KEEP_DAYS = 30
_MOST_RECENT_SAVES = 40  # past so many, saved copies are moved to older/
_TOO_SHORT_TO_KEEP = 8  # characters; text shorter than this may be typed over
FREE = "free"  # the key of text that answers no decision


@dataclass(frozen=True)
class PendingSave:
    """All that one save puts on a page."""

    title: str
    blocks: tuple[tuple[Record, Block], ...]
    game: str = ""  # the folder of the log that it was saved to

    def belongs_elsewhere(self, game: Path) -> bool:
        """Whether it was saved in another copy of the journals, which is still there."""
        other = Path(self.game)
        return bool(self.game) and other.is_dir() and other.resolve() != game.resolve()

    def encode(self) -> bytes:
        """As JSON that a person could read in an emergency."""
        blocks = [
            vars(block)
            | {"record": record.as_json(), "about": {}}
            | {"glyph": block.glyph.decode("latin-1") if block.glyph else None}
            for record, block in self.blocks
        ]
        text = json.dumps(
            {"title": self.title, "blocks": blocks, "game": self.game}, ensure_ascii=False, indent=1
        )
        return text.encode(errors="backslashreplace")

    @classmethod
    def decode(cls, data: bytes) -> "PendingSave":
        """A save read back."""
        found, blocks = json.loads(data), []
        for each in found["blocks"]:
            record = record_of(each.pop("record"))
            glyph = each["glyph"].encode("latin-1") if each["glyph"] else None
            blocks.append((record, Block(**each | {"notes": tuple(each["notes"]), "glyph": glyph})))
        return cls(found["title"], tuple(blocks), str(found.get("game", "")))


@dataclass(frozen=True)
class Draft:
    """One file among the drafts."""

    path: Path
    key: str
    id: str
    stage: str  # md, saving or saved

    @property
    def name(self) -> str:
        """The short id by which messages, and recovery, refer to it."""
        return f"{self.key[:4]}{self.id}"

    @property
    def time(self) -> float:
        """When it was last written."""
        return modified(self.path)

    @property
    def size(self) -> int:
        with suppress(OSError):
            return self.path.stat().st_size
        return 0

    @property
    def expired(self) -> bool:
        """Whether it is old enough to go, once its entry is known to be on a page."""
        return time.time() - self.time > KEEP_DAYS * 86_400

    def pending_save(self) -> PendingSave | None:
        """The save that it holds, if it is one."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            return PendingSave.decode(self.path.read_bytes()) if self.stage != "md" else None
        return None

    def text(self) -> str:
        """The player's words in it. One that is too big to open has none."""
        if self.size > STORED_LIMIT:
            return ""
        if save := self.pending_save():
            return "\n\n".join(block.prose for _, block in save.blocks if block.prose)
        try:
            return page_parser.text_of(self.path.read_bytes())
        except OSError:
            return ""

    def remove(self) -> None:
        """Delete it."""
        with suppress(OSError):
            self.path.unlink()


class Drafts:
    """One game's drafts, as one session sees them."""

    def __init__(self, game: str, root: Path | None = None) -> None:
        self._root = root
        self.folder = paths.data_dir() / "drafts" / game
        self._token = disk.random_id()
        self._seen: dict[Path, str] = {}  # text that this session typed, or showed the player
        self._offered: Draft | None = None

    def all(self, *stages: str) -> list[Draft]:
        """The drafts at these stages (`md`, `saving`, `saved`), but for any too big to open."""
        found = self._listed(self.folder, stages)
        found = [each for each in found if each.stage == "saved" or each.size <= STORED_LIMIT]
        return found + self._listed(self.folder / "older", stages) if "saved" in stages else found

    def oversize(self) -> list[Draft]:
        """The unsaved drafts that are too big to open. An editor or release 1.0 may leave one."""
        found = self._listed(self.folder, ("md", "saving"))
        return [each for each in found if each.size > STORED_LIMIT]

    def _listed(self, folder: Path, stages: tuple[str, ...]) -> list[Draft]:
        try:
            names = [name.split(".") for name in os.listdir(folder) if name.endswith(stages)]  # noqa: PTH208
        except OSError:
            return []
        wanted = (name for name in names if len(name) == 3 and name[2] in stages)
        return [Draft(folder / ".".join(name), *name) for name in wanted]

    def own(self, key: str) -> Draft:
        """This session's draft under a key. Its file may not exist yet."""
        return Draft(self.folder / f"{key}.{self._token}.md", key, self._token, "md")

    def offer(self, draft: Draft) -> str:
        """Return a draft's text, and note that the player has been shown it to go on with.

        If the next text to be kept grew from it, that replaces it.
        """
        self._offered = draft
        self._seen[draft.path] = text = draft.text()
        return text

    def forget_shown(self) -> None:
        """From now on, nothing that was typed or offered so far counts as this session's."""
        self._token, self._seen, self._offered = disk.random_id(), {}, None

    def put(self, key: str, editor: str, text: str) -> Draft:
        """Write a text as an editor's draft, in place of what that held. With no editor, as new."""
        name = editor or disk.random_id()
        draft = Draft(self.folder / f"{key}.{name}.md", key, name, "md")
        if draft.text() != text or not draft.path.exists():
            self._write(draft.path, text.encode())
        return draft

    def type(self, key: str, text: str) -> Path:
        """Keep the text being typed in this session's draft, and return its file.

        It replaces an earlier draft only if it grew from that one. Otherwise both are kept.
        """
        check_length(text)
        own, text = self.own(key), escaping.storable(text)
        if own.path.exists() and not self._is_replaced_by(own, text):
            self._token = disk.random_id()
            own = self.own(key)
        if not own.path.exists() or own.text() != text:
            self._write(own.path, text.encode())
        self._seen[own.path] = text
        offered, self._offered = self._offered, None
        if (
            offered
            and offered != own
            and offered.key == key
            and self._is_replaced_by(offered, text)
        ):
            offered.remove()
        return own.path

    def file_for_editor(self, key: str, text: str) -> Path:
        """Keep the text in a file for an outside editor, and return the file.

        From now on, only text that holds all of its words replaces it.
        """
        path = self.type(key, text)
        self._seen.pop(path, None)
        return path

    def type_line(self, key: str, text: str) -> None:
        """Keep a one-line answer as it is typed. It is no prose, so only the latest is kept."""
        check_length(text)
        self._write(self.folder / "line", f"{key}\n{escaping.storable(text)}".encode())

    def line(self, key: str) -> str:
        """The one-line answer that `type_line` last kept, if that was under this key."""
        with suppress(OSError, ValueError):
            meant, _, text = (self.folder / "line").read_text(encoding="utf-8").partition("\n")
            return text if meant == key else ""
        return ""

    def decline_name(self, name: str) -> None:
        """Note that a name is not to be offered again. The name itself is not kept."""
        with suppress(OSError):
            digests = {*self._declined(), self._digest(name)}
            self._write(self.folder / "declined", "\n".join(sorted(digests)).encode())

    def is_declined(self, name: str) -> bool:
        return self._digest(name) in self._declined()

    def _declined(self) -> list[str]:
        with suppress(OSError, ValueError):
            return (self.folder / "declined").read_text(encoding="ascii").split()
        return []

    def _digest(self, name: str) -> str:
        salted = f"{self.folder.name}\n{name}".encode(errors="backslashreplace")
        return hashlib.sha256(salted).hexdigest()[:8]

    def begin(self, key: str, name: str, save: PendingSave) -> Draft:
        """The first step of a save: write all that it will put on a page to a `.saving` file."""
        draft = Draft(self.folder / f"{key}.{name}.saving", key, name, "saving")
        self._write(draft.path, save.encode())
        return draft

    def finish(self, draft: Draft, spare: list[Draft]) -> None:
        """The last step of a save: delete the unsaved drafts that it replaces, and keep it as a
        copy.
        """
        saved, save = draft.text(), draft.pending_save()
        prompt = save.blocks[0][1].prompt if save else ""
        for other in spare:
            said = without_quoted_prompt(prompt, other.text()).strip() in saved
            if other != draft and (said or (saved and self._is_replaced_by(other, saved))):
                other.remove()
        with suppress(OSError):
            draft.path.replace(draft.path.with_suffix(".saved"))
            if len(saves := self._listed(self.folder, ("saved",))) > _MOST_RECENT_SAVES:
                (self.folder / "older").mkdir(mode=0o700, exist_ok=True)
                for each in saves:
                    each.path.replace(self.folder / "older" / each.path.name)

    def move_to_key(self, drafts: list[Draft], key: str) -> None:
        """Put drafts under another key, so that they follow the game to its next state."""
        for draft in drafts:
            with suppress(OSError):
                target = self.folder / f"{key}.{draft.id}.{draft.stage}"
                if target != draft.path and target.exists():  # the same session typed that too
                    target = target.with_stem(f"{key}.{disk.random_id()}")
                moved = draft.path.replace(target)
                if draft.path in self._seen:
                    self._seen[moved] = self._seen.pop(draft.path)

    def keys(self) -> set[str]:
        """Every key that has a draft, a save or a one-line answer."""
        found = {each.key for each in self.all("md", "saving", "saved")}
        with suppress(OSError, ValueError):
            found.add((self.folder / "line").read_text(encoding="utf-8").partition("\n")[0])
        return found

    def rekey(self, old: str, new: str) -> None:
        """Put all that is under one key under another: drafts, saves, and a one-line answer."""
        self.move_to_key(
            [each for each in self.all("md", "saving", "saved") if each.key == old], new
        )
        if text := self.line(old):
            with suppress(OSError):
                self.type_line(new, text)

    def sweep(self) -> None:
        """Drop old files that hold no words, and those that a crash left half written."""
        halves = [Draft(path, "", "", "part") for path in self.folder.glob("*.part")]
        for draft in (*halves, *self.all("md")):
            if draft.expired and (draft.stage == "part" or not draft.text().strip()):
                draft.remove()

    def _is_replaced_by(self, draft: Draft, text: str) -> bool:
        """Whether a draft may be deleted in favour of this text.

        It may if the text holds all of it. A draft that this session typed or showed may also go if
        it is very short, or if the text is a part or an edit of it.
        """
        old = draft.text()
        if draft.size > STORED_LIMIT:
            return False
        if old in text or " ".join(old.split()) in " ".join(text.split()):
            return True
        if self._seen.get(draft.path) != old:
            return False
        if len(old) < _TOO_SHORT_TO_KEEP or old.startswith(text):
            return True
        # Compared by runs of letters, since not every script has spaces.
        runs = {old[at : at + 4] for at in range(0, len(old) - 3, 1 + len(old) // 400)}
        return sum(run in text for run in runs) > len(runs) * 0.6

    def _write(self, path: Path, data: bytes) -> None:
        if not self.folder.is_dir():
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_whole(self.folder / "home", os.fsencode(self._root or ""), private=True)
        write_whole(path, data, private=True)
        with suppress(OSError):  # drafts are ordered by time, and a file system's clock is coarse
            os.utime(path, ns=(time.time_ns(),) * 2)
        disk.flush_folder(self.folder)


def unwritable(folder: Path, error: OSError) -> UserError:
    """What to tell a player whose draft, of words or of a drawing, could not be kept."""
    return UserError(
        f"The draft cannot be written to {folder} ({error.strerror}). "
        "Free some space, or check its permissions."
    )


def quoted(prompt: str) -> str:
    """A prompt as it stands above a draft in the editor."""
    return "\n".join(f"> {line}".rstrip() for line in prompt.split("\n"))


def without_quoted_prompt(prompt: str, text: str) -> str:
    """A draft without the prompt that was quoted above it for the editor."""
    above = quoted(prompt)
    return text.removeprefix(above).strip("\n") if prompt and text.startswith(above) else text


def games_with_drafts() -> list[tuple[str, Path]]:
    """Each game that has drafts on this machine, and the journals folder that it was in."""
    found = []
    for path in sorted((paths.data_dir() / "drafts").glob("*/home")):
        with suppress(OSError):
            found.append((path.parent.name, Path(os.fsdecode(path.read_bytes()))))
    return found

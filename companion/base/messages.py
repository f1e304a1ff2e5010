"""Sentences for the player, whose remedies each front end can word as a command, a key or a link.

Below `ui`, nothing names a command or a flag. It calls `remedy` with a code and its facts.
"""

from collections.abc import Mapping
from typing import NamedTuple, Self

# Each remedy as it reads where no front end has worded it.
REMEDIES = {
    "game-over": "Begin another.",
    "interlude-over": "Begin another.",
    "begin-game": "Begin one.",
    "open-last-folder": "Your last game lies in {folder}: open that folder to go on.",
    "see-games": "See the list of games.",
    "list-games": "The list of games has their names.",
    "list-main-games": "The list of games has those.",
    "inherit-or-book": "Choose an inheritance or a book.",
    "head-moved": (
        "This game was played on in another window or on another machine meanwhile, so this "
        "move is refused."
    ),
    "close-other": (
        "Another window is stuck in the middle of saving this game. Close it and try again."
    ),
    "folder-moved": "Put it back, or open it where it now is.",
    "drafts-folder-moved": "If its journals folder has moved, put it back or open it where it is.",
    "recover": "Recovery brings it back.",
    "recover-elsewhere": "Wait for it to sync, or recover it where you wrote it.",
    "forget-entry": "If you deleted it yourself, have recovery forget it.",
    "finish-save": "Recovery, or playing on, finishes it.",
    "file-draft": "Recovery can put it on tonight's, or throw it away.",
    "draft-kept": "Your text is kept as a draft, which recovery shows.",
    "list-findings": "Check the journals again to see them.",
    "see-check": "Checking the journals says how to bring it back.",
    "resolve-conflict": (
        "Both sides are read. Recovery resolves it; deleting marks by hand can join two entries."
    ),
    "oversize-draft": "Take what you want from it in an editor, and have recovery forget it.",
    "begin-anyway": "If it is lost for good, begin a new game; the pages stay.",
    "accept-damage": "Restore the file from a backup, or accept this in recovery.",
    "accept-ahead": "If no log is to come, accept this in recovery; the writing stays.",
    "accept-lost-log": "If that log is lost for good, go on from branch {branch} in recovery.",
    "choose-branch": "Choose a branch: {ways}.",
    "replace-export": "Replace it, or name another.",
    "export-elsewhere": "Close any program that has it open, or name another place.",
    "export-volumes": "Make it two volumes, each of some of the nights.",
    "export-html": "Nothing is lost; a web page makes a book that also prints.",
    "see-withheld": "The list of what is withheld says where, and why.",
    "name-export": "Name another file.",
    "name-export-file": "Name a file.",
    "list-books": "Check the name against the shelf.",
    "add-book-again": "Take it off the shelf, and add the book again.",
    "new-pack": "Begin one from the starter pack.",
    "name-pack-folder": "Name the folder that does, or begin one from the starter pack.",
    "replace-pack": "Write over it, or give this one another name.",
    "check-pack": "Checking the pack names it; mend it, and play on.",
    "more-pack-faults": "Checking the pack lists {count} more.",
    "muse-on": "The settings bring it back.",
    "muse-setup": "Setting up the muse fetches one.",
    "muse-consent": "It needs your yes.",
    "muse-resume": "Ask again: it goes on from where it stopped.",
    "muse-setup-again": "Set the muse up again.",
    "muse-delete-model": "Delete that folder and set the muse up again.",
    "send-report": "The report is in {path}; please send it to the project.",
    "one-worker": "Try with one worker.",
}


class Remedy(NamedTuple):
    code: str
    facts: Mapping[str, object]

    def worded(self, wordings: Mapping[str, str]) -> str:
        return wordings.get(self.code, REMEDIES[self.code]).format_map(self.facts)


class Message(str):
    """Text that knows which remedies it holds. `joined` keeps them; an f-string does not."""

    remedies: tuple[Remedy, ...]

    def __new__(cls, text: str, remedies: tuple[Remedy, ...] = ()) -> Self:
        message = super().__new__(cls, text)
        message.remedies = remedies
        return message

    def worded(self, wordings: Mapping[str, str]) -> str:
        """The text, with each remedy as a front end puts it."""
        text = str(self)
        for each in self.remedies:
            before, found, after = text.rpartition(each.worded(REMEDIES))
            text = before + each.worded(wordings) + after if found else text
        return text

    def part(self, text: str) -> "Message":
        """`text`, which was cut from this message, as a message with the same remedies."""
        return Message(text, self.remedies)


def remedy(code: str, **facts: object) -> Message:
    """The advice with this code in `REMEDIES`, as a message that a front end can reword."""
    made = Remedy(code, facts)
    return Message(made.worded(REMEDIES), (made,))


def joined(*parts: object) -> Message:
    """Texts, messages and errors as one message, with spaces between."""
    messages = [getattr(part, "message", part) for part in parts]
    text = " ".join(filter(None, map(str, messages)))
    return Message(text, tuple(r for each in messages for r in getattr(each, "remedies", ())))

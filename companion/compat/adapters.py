"""The classes and functions of release 1.0 that behaved otherwise, built on today's."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, ParamSpec, cast

from companion.app import new_game, new_interlude
from companion.app.attachments import store_picture
from companion.app.library import Library
from companion.app.muse import Muse
from companion.app.session import Session
from companion.base.settings import Settings
from companion.journal.folder import Folder
from companion.rules import wizard_sheet
from companion.rules.duel import setup
from companion.rules.duel.move import DuelMove
from companion.rules.protocol import Event
from companion.rules.ruleset import Ruleset
from companion.rules.turn import ACTION_STEPS
from companion.rules.wizard_sheet import Detail, Sheet
from companion.ui.picture_path import read_picture

P = ParamSpec("P")

ACTIONS = {name: (Ruleset("").cost(name), steps) for name, steps in ACTION_STEPS.items()}


class Sense(NamedTuple):
    part: str
    worth: int
    link: bool = False
    leaning: bool = False


class Sitting(Session):
    """A session whose `answer` opens the picture that it names."""

    def answer(self, text: str, *, head: str | None = None) -> list[Event]:
        if self.decision and self.decision.upload and text.strip():
            return self.attach(read_picture(text, self.journals), head=head)
        return super().answer(text, head=head)

    def amendable(self) -> list[Detail]:
        return wizard_sheet.amendable(self._main_game())

    def keep_stray(self, text: str, head: str) -> None:
        self.drafts.keep_stray(text, head)


def _as_sitting(session: Session) -> Sitting:
    session.__class__ = Sitting
    return cast(Sitting, session)


def _giving_sitting(function: Callable[P, Session]) -> Callable[P, Sitting]:
    @wraps(function)
    def call(*arguments: P.args, **named: P.kwargs) -> Sitting:
        return _as_sitting(function(*arguments, **named))

    return call


store = _giving_sitting(new_game.store)
begin_bluff = _giving_sitting(new_interlude.begin_bluff)
begin_duel = _giving_sitting(new_interlude.begin_duel)


class Beginning(new_game.NewGame):
    def begin(self, sheet: Sheet | None = None, night: date | None = None) -> Sitting:
        return _as_sitting(super().begin(sheet, night))


class SittingMuse(Muse):
    """There is one at a time."""

    _present: ClassVar["SittingMuse | None"] = None

    def __init__(self, sitting: Session) -> None:
        super().__init__(sitting)
        self.sitting = sitting
        self._names: dict[Any, str] = {}

    @classmethod
    def of(cls, sitting: Session) -> "SittingMuse":
        if not cls._present or cls._present.sitting is not sitting:
            if cls._present:
                cls._present.close()
            cls._present = cls(sitting)
        return cls._present

    @property
    def name_idea(self) -> str:
        return self._names.get(self.spell_at_hand(), "")

    @name_idea.setter
    def name_idea(self, name: str) -> None:
        self._names[self.spell_at_hand()] = name


def unfinished(
    folder: Folder, settings: Settings, kind: str, night: date | None = None
) -> Sitting | None:
    session = Library(folder.path, night=night, settings=settings).unfinished(kind)
    return _as_sitting(session) if session else None


def amend(sitting: Session, detail: Detail, text: str) -> str:
    return sitting.correct(detail, text)


def adopt_picture(typed: str, folder: Path) -> str:
    return store_picture(read_picture(typed, folder), folder)


def arm(field: DuelMove, whims: str) -> None:
    setup.arm(field, whims)

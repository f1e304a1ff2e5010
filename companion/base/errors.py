"""The errors that a player may see."""

from collections.abc import Mapping
from typing import ClassVar

from companion.base.messages import Message, joined


class CompanionError(Exception):
    """Its message names the cause and the remedy. A front end may word the remedy its own way."""

    general_code: ClassVar[str] = "error"

    def __init__(self, *parts: object) -> None:
        super().__init__(joined(*parts))

    @property
    def message(self) -> Message:
        return joined(*self.args)

    @property
    def code(self) -> str:
        """A key of `messages.REMEDIES`; or, if any front end would say the same, a general code."""
        return next((each.code for each in self.message.remedies), self.general_code)

    @property
    def facts(self) -> Mapping[str, object]:
        """What the remedy needs, such as the game or the path."""
        return next((each.facts for each in self.message.remedies), {})


class UserError(CompanionError):
    """A fault outside the game's rules that the player can mend: a file, a setting, the disk."""

    general_code = "unusable"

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


def cannot_read(path: object, error: OSError) -> UserError:
    """For a file that the player named."""
    return UserError(f"{path} cannot be read ({error.strerror}). Check its name and permissions.")


def cannot_write(path: object, error: OSError, *, named: bool = False) -> UserError:
    """`named` says that the player gave the path, and so may have mistyped it."""
    what = "name and permissions" if named else "permissions"
    return UserError(f"{path} cannot be written ({error.strerror}). Check its {what}.")

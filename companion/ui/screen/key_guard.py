"""Ignore keys pressed before a decision was shown."""

from textual.message import Message

_READING_SECONDS = 0.15  # nobody has read a new decision sooner
_RUN_ON_SECONDS = 0.4  # and a sentence may run on this long past the key that ended the entry
_HELD_KEY_SECONDS = 0.2
_STRAY_LETTER_SECONDS = 0.6

_HARMLESS = ("up", "down", "left", "right", "pageup", "pagedown", "escape", "ctrl+q", "ctrl+c")


class KeyGuard:
    """A key held down, typed ahead, or part of a sentence must not answer a decision."""

    def __init__(self) -> None:
        self._armed_until = 0.0

    def begin(self) -> None:
        """Only a key that was pressed before the first screen is too soon for it."""
        self._armed_until = Message().time

    def arm(self, *, after_writing: bool = False) -> None:
        """Something new has been put before the player."""
        self._armed_until = Message().time + (
            _RUN_ON_SECONDS if after_writing else _READING_SECONDS
        )

    def disarm(self) -> None:
        self._armed_until = 0.0

    def stray(self, time: float) -> None:
        """A letter that means nothing here: the player may think that they are writing."""
        self._armed_until = time + _STRAY_LETTER_SECONDS

    def too_soon(self, key: str, time: float) -> bool:
        if key.startswith("wheel"):
            return False
        if key in _HARMLESS:
            self.disarm()
        if time >= self._armed_until:
            return False
        typing = len(key) == 1 or key == "space"
        self._armed_until = max(
            self._armed_until, time + (_RUN_ON_SECONDS if typing else _HELD_KEY_SECONDS)
        )
        return True

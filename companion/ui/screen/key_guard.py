"""Ignore keys pressed before a decision was shown."""

from textual.message import Message

_READING_SECONDS = 0.15  # nobody has read a new decision sooner
_RUN_ON_SECONDS = 0.4  # and a sentence may run on this long past the key that ended the entry
_HELD_KEY_SECONDS = 0.2
_STRAY_LETTER_SECONDS = 0.6

# These keys answer nothing, and show that the player is attending, so they end the wait.
_HARMLESS = ("up", "down", "left", "right", "pageup", "pagedown", "escape", "ctrl+q", "ctrl+c")


class KeyGuard:
    """A key held down, typed ahead, or part of a sentence must not answer a decision."""

    def __init__(self) -> None:
        self._armed_until = 0.0

    def begin(self) -> None:
        """Ignore the keys that were pressed before now, when the first screen is shown."""
        self._armed_until = Message().time

    def arm(self, *, after_writing: bool = False) -> None:
        """Ignore keys for a moment, because something new has been put before the player."""
        self._armed_until = Message().time + (
            _RUN_ON_SECONDS if after_writing else _READING_SECONDS
        )

    def disarm(self) -> None:
        self._armed_until = 0.0

    def stray(self, time: float) -> None:
        """Ignore keys for a while after a letter that meant nothing: it may begin a sentence."""
        self._armed_until = time + _STRAY_LETTER_SECONDS

    def too_soon(self, key: str, time: float) -> bool:
        """Whether to ignore a key pressed at `time`. One that is ignored prolongs the wait."""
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

"""What the game needs of an image library: Pillow on a computer, or a browser's own decoders.

Each method is given the bytes of a PNG, JPEG, GIF or WebP file, which may be damaged.
"""

from typing import Protocol


class DamagedPicture(Exception):
    """It begins as a picture, but it is cut short, corrupt, or too large to open."""


class PictureOpener(Protocol):
    def saved_again(self, picture: bytes) -> bytes:
        """The picture as it is to be kept: in its own format, upright, and with no metadata.

        Raises `DamagedPicture`.
        """
        ...

    def verify(self, picture: bytes) -> None:
        """Raise `DamagedPicture` unless all of it can be shown."""
        ...

    def without_metadata(self, picture: bytes) -> bytes:
        """The picture, still the right way up, with nothing that tells where or when it was taken.

        It may come back in another of the four formats. Of a damaged picture, this gives what it
        can, which may be nothing; the caller then finds that it does not print.
        """
        ...

    def on_white(self, picture: bytes) -> bytes | None:
        """The picture laid on a white ground, as an upright PNG with the same dots to the inch.

        None if it cannot be opened, or has no transparency. Every GIF counts as having some, since
        Typst gives each one a transparency mask.
        """
        ...

"""A browser's `PictureOpener`. A picture is drawn on a canvas, which holds nothing but pixels.

Not every browser can write GIF or WebP. So those come back as PNG, or as JPEG if they are
photographs, and an animation keeps only its first frame.
"""

from contextlib import suppress

from companion.base.image_types import kind_of
from companion.host.browser.tasks import TaskFailed, Tasks
from companion.host.picture_opener import DamagedPicture

_SIGNATURE = 12  # bytes, which are enough for `kind_of`


class CanvasPictureOpener:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks

    def saved_again(self, picture: bytes) -> bytes:
        try:
            return self._tasks.run("redraw", {"kind": kind_of(picture)}, picture)
        except TaskFailed as error:
            raise DamagedPicture from error

    def verify(self, picture: bytes) -> None:
        self.saved_again(picture)

    def without_metadata(self, picture: bytes) -> bytes:
        try:
            return self.saved_again(picture) if kind_of(picture) else picture
        except DamagedPicture:
            return picture[:_SIGNATURE]

    def on_white(self, picture: bytes) -> bytes | None:
        with suppress(TaskFailed):
            return self._tasks.run("onWhite", {"kind": kind_of(picture)}, picture) or None
        return None

"""Read a posted form within its limit. Of one that is too big, only the typed fields are read."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field

import anyio
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from companion.app.writing.attachments import Attachment
from companion.base.limits import DRAFT_LIMIT
from companion.ui.web import attached

# A draft must arrive whole, though a form may send a byte as three, and a line end as six.
TEXT_LIMIT = 6 * DRAFT_LIMIT + 100_000
_FILE_PART = b'"; filename="'

# A file is read whole in any case. Spooling it to disk first takes a thread, which a host may lack.
MultiPartParser.spool_max_size = 2**31


@dataclass(frozen=True)
class SubmittedForm:
    values: dict[str, list[str]] = field(default_factory=dict)
    files: list[Attachment] = field(default_factory=list)
    too_big: bool = False  # its file was over the limit, and was not read

    def __getitem__(self, name: str) -> str:
        """The last value of a field, or the empty text."""
        return self.values.get(name, [""])[-1]

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    @property
    def typed(self) -> dict[str, str]:
        """The last value of every field, with which to fill the form in again."""
        return {name: self[name] for name in self.values}


async def read(request: Request, file_limit: int) -> SubmittedForm:
    """Read a posted form, whose files may come to `file_limit` bytes.

    The length is judged from the header, before any of the body is read.
    """
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise HTTPException(411, "That form did not say how long it is. Send it from its page.")
    multipart = request.headers.get("content-type", "").startswith("multipart/form-data")
    limit = TEXT_LIMIT + file_limit if multipart else TEXT_LIMIT
    if int(length) <= limit:
        async with request.form(max_files=200, max_part_size=TEXT_LIMIT) as data:
            files = [
                Attachment(value.filename, await value.read())
                for _, value in data.multi_items()
                if not isinstance(value, str) and value.filename
            ]
            too_big = sum(len(file.data) for file in files) > file_limit
            return SubmittedForm(_values(data), [] if too_big else files, too_big)
    if not (multipart and file_limit):
        raise HTTPException(
            413, f"That is over {DRAFT_LIMIT // 10**6} MB of text. Go back, and send less at once."
        )
    return SubmittedForm(await _typed_before_file(request), too_big=True)


async def _typed_before_file(request: Request) -> dict[str, list[str]]:
    """Read only the fields that come before the first file, of a form that is too big.

    Our forms put their files last, so that what was typed can be given back.
    """
    start = b""
    with anyio.move_on_after(0.5):
        async for chunk in request.stream():
            start += chunk
            if _FILE_PART in start or len(start) > TEXT_LIMIT:
                break
    boundary = b"--" + request.headers["content-type"].rpartition("boundary=")[2].encode()
    fields = start.partition(_FILE_PART)[0].rpartition(boundary)[0]

    async def body() -> AsyncGenerator[bytes, None]:
        yield fields + boundary + b"--\r\n"

    try:
        values = _values(
            await MultiPartParser(request.headers, body(), max_part_size=TEXT_LIMIT).parse()
        )
    except MultiPartException:
        values = {}
    if not values:
        raise HTTPException(413, "That is too big to take in. Go back, and choose a smaller file.")
    return values


def _values(data: FormData) -> dict[str, list[str]]:
    """A form's text fields. An editor's pictures, and the words below each, join its text."""
    values: dict[str, list[str]] = {}
    for name, value in data.multi_items():
        if isinstance(value, str):
            values.setdefault(name, []).append(value.replace("\r\n", "\n"))
    if "below" in values and "text" in values:
        fields = {name: values.pop(name, []) for name in attached.FIELDS}
        values["text"][-1] = attached.from_form(values["text"][-1], fields)
    return values

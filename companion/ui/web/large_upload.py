"""Take in one file that may be too big for memory, by writing it to disk as it arrives."""

from pathlib import Path, PureWindowsPath

from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import File, parse_options_header
from starlette.exceptions import HTTPException
from starlette.requests import Request

from companion.base.files import slug


async def saved(request: Request, folder: Path, limit: int) -> Path | None:
    """The form's file, in an empty folder and under a safe form of its name, if it has one.

    The length is judged from the header, before any of the body is read.
    """
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise HTTPException(411, "That form did not say how long it is. Send it from its page.")
    if int(length) > limit:
        raise HTTPException(413, f"That is over {limit // 10**9} GB. Choose a smaller file.")
    kind, given = parse_options_header(request.headers.get("content-type", ""))
    if kind != b"multipart/form-data":
        return None
    files: list[File] = []
    try:
        parser = FormParser(
            kind.decode(),
            None,
            files.append,
            boundary=given.get(b"boundary"),
            config={"UPLOAD_DIR": str(folder), "UPLOAD_DELETE_TMP": False},
        )
        async for chunk in request.stream():
            parser.write(chunk)
        parser.finalize()
        if not (file := next((each for each in files if each.file_name), None)):
            return None
        if file.in_memory:
            file.flush_to_disk()
    except FormParserError as error:
        raise HTTPException(400, "That file did not arrive whole. Send it again.") from error
    except OSError as error:
        told = (
            f"That file cannot be taken in ({error.strerror}). Free some space, and send it again."
        )
        raise HTTPException(507, told) from error
    finally:
        for each in files:
            each.close()
    name = PureWindowsPath((file.file_name or b"").decode(errors="replace")).name
    safe = ".".join(slug(part, "backup") for part in name.split(".")[-3:])
    return Path(file.file_object.name).replace(folder / safe)

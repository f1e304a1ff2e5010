"""Turn the bytes of a text file into text. chardet tells the encoding."""

import re

# What editors save in. Given every encoding that it knows, chardet takes an English page with one
# `naïve`, `½` or `Siobhán` for a rare one: Baltic ISO, Latin-9, the DOS of the first PC.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"),
    *("utf-32", "utf-32-be", "utf-32-le"),
    *(f"cp{page}" for page in (852, 866, 874, 932, 949, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (1, 2, 5, 6, 7, 8, 9)),
    *("big5hkscs", "gb18030", "euc_jis_2004", "shift_jis_2004", "iso2022_jp_2", "euc_kr"),
    *("koi8-r", "koi8-u", "mac-roman"),
)


def detect(data: bytes) -> str:
    """The codec that chardet finds likeliest. It names none for what looks like no text."""
    import chardet

    found = chardet.detect(
        data, max_bytes=max(len(data), 1), include_encodings=_CANDIDATES, compat_names=False
    )
    return found["encoding"] or "utf-8"


def encoding_of(data: bytes) -> str:
    """The codec of a file that the game may have written, and so must read back exactly.

    chardet is not asked about valid UTF-8. It takes some for UTF-16, such as a short page with
    the zeros that a crash leaves, and it obeys an escape or a `charset` that the text only quotes.
    """
    return "utf-8" if is_valid(data, "utf-8") else detect(data)


def is_valid(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with no byte order mark, and with every line ending in a line feed."""
    text = data.decode(encoding or encoding_of(data), errors="replace").removeprefix("\ufeff")
    # CR CR LF is CR LF translated twice.
    return re.sub("\r(?:\r?\n)?", "\n", text) if "\r" in text else text


def with_line_feeds(text: str) -> str:
    """With a line feed for each line end of Windows or of an old Mac."""
    return text.replace("\r\n", "\n").replace("\r", "\n")

"""Turn the bytes of a text file into text. chardet tells the encoding."""

import re

# Rare encodings that chardet prefers to Windows' own for `wasn’t`, `naïve` or a Russian name.
_MISLEADING = ("mac-latin2", "iso8859-4", "mac-cyrillic")


def detect(data: bytes) -> str:
    """The codec that chardet finds likeliest. It names none for what looks like no text."""
    import chardet

    era = chardet.EncodingEra
    found = chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        encoding_era=era.MODERN_WEB | era.LEGACY_ISO | era.LEGACY_MAC | era.DOS,
        exclude_encodings=_MISLEADING,
        compat_names=False,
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

"""Tell the kind of a picture from its bytes."""

MEDIA = {"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp"}
HEIC_REMEDY = (
    "is a HEIC picture, which cannot be read here. Export it from your photos as JPEG, or set an "
    "iPhone's camera to Formats › Most Compatible."
)


def is_heic(data: bytes) -> bool:
    return data[4:8] == b"ftyp" and any(brand in data[8:32] for brand in (b"hei", b"hev"))


def kind_of(data: bytes) -> str:
    """A key of MEDIA, by what the bytes say and not by the file's name, or the empty string."""
    for start, kind in ((b"\x89PNG\r\n\x1a\n", "png"), (b"\xff\xd8\xff", "jpg"), (b"GIF8", "gif")):
        if data.startswith(start):
            return kind
    return "webp" if data[:4] == b"RIFF" and data[8:12] == b"WEBP" else ""

"""How much may come in. Every way in stops reading at one of these, which are in bytes."""

from companion.base.errors import UserError

ENTRY_LIMIT = 1_000_000
DRAFT_LIMIT = 4_000_000  # a text that is too long for an entry is still kept, up to this
STORED_LIMIT = 8_000_000  # room for an entry in any encoding, or with every character escaped
PHOTO_LIMIT = 25_000_000  # a photograph of a drawing
PIXEL_LIMIT = 52_000_000  # and its pixels: a phone's "50 megapixels" are a little more


class TooLong(UserError):
    general_code = "too-long"

    def __init__(self, *parts: object) -> None:
        super().__init__(
            *parts
            or (
                f"An entry can hold {ENTRY_LIMIT // 10**6} MB at most. This is over "
                f"{DRAFT_LIMIT // 10**6} MB, too much even for a draft, so none of it is kept "
                "here. Split it, and send it again.",
            )
        )


def is_over(text: str, limit: int) -> bool:
    """Whether a text is over `limit` bytes in UTF-8. It is encoded only if that is in doubt."""
    if len(text) > limit or len(text) * 4 <= limit:
        return len(text) > limit
    return len(text.encode(errors="replace")) > limit


def check_length(text: str) -> None:
    """Refuse a text that is too long to keep, before any work is done on it."""
    if is_over(text, DRAFT_LIMIT):
        raise TooLong

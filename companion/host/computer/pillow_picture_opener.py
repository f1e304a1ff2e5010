"""A computer's `PictureOpener`. Pillow is loaded only when a picture needs it."""

import io

from companion.host.computer import picture_metadata


class PillowPictureOpener:
    def saved_again(self, picture: bytes) -> bytes:
        return picture_metadata.saved_again(picture)

    def verify(self, picture: bytes) -> None:
        picture_metadata.verify(picture)

    def without_metadata(self, picture: bytes) -> bytes:
        return picture_metadata.without_metadata(picture)

    def on_white(self, picture: bytes) -> bytes | None:
        from PIL import Image, ImageOps

        try:
            with Image.open(io.BytesIO(picture)) as opened:
                if not (opened.has_transparency_data or opened.format == "GIF"):
                    return None
                density = {"dpi": opened.info["dpi"]} if "dpi" in opened.info else {}
                transparent = ImageOps.exif_transpose(opened).convert("RGBA")
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
        opaque = Image.new("RGB", transparent.size, "white")
        opaque.paste(transparent, mask=transparent)
        out = io.BytesIO()
        opaque.save(out, "PNG", **density)
        return out.getvalue()

"""Pictures and packs as cameras, downloads and zip programs leave them."""

import io
import zipfile
from pathlib import Path

from PIL import Image

ONE = '[[prompt]]\nid = "{}"\ntext = "Who has the key?"\n'


def saved(format, mode="RGB", **options):
    out = io.BytesIO()
    Image.effect_noise((90, 60), 50).convert(mode).save(out, format, **options)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return [("mine.zip", out.getvalue())]


def test_a_whole_picture_is_taken_and_half_of_one_is_refused(client, game):
    page = client.get("/")
    for data in (
        saved("PNG"),
        saved("JPEG", "CMYK"),
        saved("JPEG", progressive=True),
        saved("WEBP"),
    ):
        cut = page.send(
            text="Mine.", do="picture", files=[("Ночь (1).JPG", data[: len(data) // 2])]
        )
        assert "Ночь (1).JPG is damaged" in cut.text and cut.value("text") == "Mine."
        whole = page.send(text="Mine.", do="picture", files=[("Ночь (1).JPG", data)])
        assert whole.value("attached").startswith("pictures/ночь-1-")


def test_a_zip_keeps_a_packs_inner_folders_apart(client, library):
    files = {
        "story/pack.toml": 'name = "Mine"\n',
        "story/heal.toml": ONE.format("classic"),
        "story/story/heal.toml": ONE.format("located"),
        "__MACOSX/story/._heal.toml": "\0",
    }
    assert "Mine is on the shelf" in client.get("/shelf").send("name", zipped(files)).text
    kept = Path(library.packs.added()[0].path)
    assert (kept / "heal.toml").read_text(encoding="utf-8") == ONE.format("classic")
    assert (kept / "story/heal.toml").read_text(encoding="utf-8") == ONE.format("located")


def test_two_packs_in_one_zip_and_an_empty_pack_are_refused(client, library):
    page = client.get("/shelf")
    two = zipped({f"{pack}/heal.toml": ONE.format(pack) for pack in ("new", "old")})
    assert "holds heal.toml twice" in page.send("name", two).text
    assert "heal.toml is empty" in page.send("name", [("heal.toml", b"")]).text
    assert library.packs.added() == []

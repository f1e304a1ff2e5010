"""The backup page, on a host that does all its work where it is called."""

import re
from pathlib import Path

import pytest

from companion import Library
from tests.backup.devices import Device, two_devices
from tests.web.in_process import QuietComputer, in_this_process

HERON, SALT = "A heron owed me money.", "Salt on the stairs."


class AtOnce(QuietComputer):
    def start(self, work):
        work()

    async def run_blocking(self, work):
        return work()


@pytest.fixture(autouse=True)
def no_threads(monkeypatch):
    monkeypatch.setattr("threading.Thread.start", lambda _: pytest.fail("a thread was started"))


def sent(client, name, data):
    return client.get("/backup").send("/restore", files=[(name, data)])


def test_a_locked_backup_goes_from_one_browser_to_another():
    desk, phone = Device("desk").begin(HERON), Device("phone")
    with desk.in_hand(), in_this_process(Library(host=AtOnce())) as client:
        page = client.get("/backup")
        slip = page.send("/zip", passphrase="herons", again="heron")
        assert "differ" in slip.text and "heron" not in slip.html
        ready = page.send("/zip", passphrase="herons", again="herons")
        assert "holds 1 game, 1 night and 5 words" in ready.text
        assert "5 words are in no backup yet" in client.get("/backup").text
        data = client.get(f"{ready.path}/file").body
        assert "Every word is in a backup" in client.get("/backup").text
    with phone.in_hand(), in_this_process(Library(host=AtOnce())) as client:
        assert "is not a backup" in sent(client, "../<b>.zip", b"Hello").text
        wrong = sent(client, "My backup.zip.age", data).send("passphrase", passphrase="cranes")
        assert "does not open my-backup.zip.age" in wrong.text
        plan = wrong.send("passphrase", passphrase="herons")
        assert "1 new entry" in plan.text and not phone.journals.exists()
        assert "It is restored" in plan.send("do", do="restore").text
        assert not list(phone.place.glob("home/cache/temporary/*/*/.unlocked"))
    assert phone.proses() == [HERON]


@pytest.mark.heavy
def test_what_is_set_aside_can_be_read_and_what_was_lost_can_be_kept():
    desk, phone = two_devices(HERON, SALT)
    desk.delete(SALT)
    desk.edit("heron", "<i>crane")
    desk.play("At the desk.")
    phone.play("On the phone.")
    data = Path(desk.backup()).read_bytes()
    with phone.in_hand(), in_this_process(Library(host=AtOnce())) as client:
        plan = sent(client, "b.zip", data)
        assert "1 entry deleted on the other device" in plan.text
        done = plan.send("undelete", undelete="yes").send("do", do="restore")
        (game,) = {each for each in done.parsed.links if re.fullmatch("/g/[^/]+", each)}
        assert "played on both sides" in done.text and "Two roads" in client.get(game).text
        (address,) = (each for each in client.get("/set-aside").parsed.links if "aside/" in each)
        assert HERON in client.get(address).text
        assert client.get("/set-aside/machine").status == 404
        too_big = client.post("/restore", files=[("b.zip", b"")], **{"Content-Length": "9" * 12})
        assert too_big.status == 413
    phone.settle_forks()
    assert phone.proses()[:2] == ["A <i>crane owed me money.", SALT]

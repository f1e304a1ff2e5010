"""Who may come in. Everything here stays on loopback, or inside namespaces that it makes."""

import hashlib
import json
import re
import signal
import socket
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import pytest
from cryptography import x509

from companion import Library
from companion.base import settings
from companion.ui.web import access, certificate
from companion.ui.web.pages import ROUTES
from tests.support import grimoire, grimoire_apart
from tests.web import scenes, two_hosts
from tests.web.serving import Client, Server

OUTSIDE = "https://diary.example"
THROUGH = {"Host": "diary.example", "Origin": OUTSIDE}


def addresses(game, method):
    for route in ROUTES:
        if method in route.methods:
            yield re.sub(r"{.*?}", "1", route.path.replace("{game}", game.id))


def code_of(told):
    return told["pair"].partition("code=")[2]


def test_the_token_is_swapped_for_a_cookie_that_outlives_the_server(game, server):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", server.url)
    client, first = Client(server.port), server.url
    reply = client.get(server.url.removeprefix(server.origin), follow=False)
    cookie = reply.headers["set-cookie"].lower()
    assert reply.headers["location"] == "/"
    assert "httponly" in cookie and "samesite=lax" in cookie and "max-age=3456" in cookie
    server.stop()
    server.start()
    assert server.url != first and game.title in client.get(f"/g/{game.id}").text
    assert Client(server.port).get(first.removeprefix(server.origin)).status == 403


def test_without_the_cookie_no_route_gives_a_word_or_a_name(game, server, client):
    game.write("The heron owes me money.")
    name, image = next(iter(client.cookies)), re.search(r"/images/\w+", client.get("/").html)[0]
    for cookies in ({}, {name: ""}, {name: "é"}, {name: client.cookies[name][:-1]}):
        stranger = Client(server.port)
        stranger.cookies = cookies
        replies = [stranger.get(f"{path}?q=heron") for path in (*addresses(game, "GET"), image)]
        replies += [stranger.post(path, {"text": "x"}) for path in addresses(game, "POST")]
        for reply in replies:
            assert reply.status == 403 or reply.path.startswith(("/pair", "/static/")), reply.path
            said = reply.html + str(reply.headers)
            assert not re.search(f"heron|{game.title.split()[0]}", said, re.IGNORECASE)


def test_the_host_is_checked_on_every_request(server, client):
    for host in ("diary.example", f"diary.example:{server.port}", "127.0.0.1", "", "[", "a:b:c"):
        for path in ("/", "/static/1/book.css", "/pair", server.url.removeprefix(server.origin)):
            assert client.get(path, Host=host).status == 400
    assert client.get("/games", Host=f"localhost:{server.port}").status == 200


def test_the_origin_is_checked_on_every_change(game, server, client):
    before = game.head
    for origin in (OUTSIDE, "null", f"http://127.0.0.1:{server.port + 1}", "http://[", None):
        for path in addresses(game, "POST"):
            assert client.post(path, {"head": before, "text": "x"}, Origin=origin).status == 403
    game.refresh()
    assert (game.head, game.draft()) == (before, "")


def test_pages_have_a_strict_policy_and_are_neither_cached_nor_framed(game, server, client):
    replies = [client.get(path) for path in addresses(game, "GET")]
    for reply in (*replies, Client(server.port).get("/")):
        if "html" not in reply.headers["content-type"]:
            continue
        policy = reply.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and reply.headers["cache-control"] == "no-store"
        for tag, given in reply.parsed.tags:
            assert tag != "style" and (tag != "script" or given["src"].startswith("/static/"))
            assert not [name for name in given if name == "style" or name.startswith("on")]


def test_a_players_text_stays_text(library, client):
    sly = '"><sly>{{ 7*7 }}</textarea><sly>'
    new = library.new_game()
    sheet = new.roll(sly)
    for key in ("goal", "pronouns", "hearts.name", "hearts.value", "clubs.fragment"):
        sheet = sheet.edited(key, sly)
    game = scenes.play(new.begin(sheet), "entry")
    game.write(f"{sly} [a](javascript:alert(1)) ![{sly}](x.png)")
    game.drafts.keep(sly)
    paths = [
        *addresses(game, "GET"),
        "/search?q=sly",
        f"/g/{game.id}/entries/{game.entries()[-1].id}",
    ]
    for reply in map(client.get, paths):
        assert b"<sly" not in reply.body and b'href="javascript' not in reply.body, reply.path
    assert client.get(f"/g/{game.id}").value("text") == sly


def test_no_request_names_a_path(server, game, client, library, tmp_path):
    (tmp_path / "own.toml").write_text("coin = 9")
    (tmp_path / "secret.txt").write_text("Nobody should ever read these ten or more words of mine.")
    (tmp_path / "secret.png").write_bytes(scenes.PNG)
    for field, path in (("rules", "own.toml"), ("book", "secret.txt"), ("pack", "")):
        assert client.get("/new").send("/new", **{field: str(tmp_path / path)}).status == 422
    assert client.get("/generator?seed=1&book=secret.txt").status == 422
    assert client.get("/g/..").status == client.get("/g/%2e%2e").status == 422
    assert client.get("/static/1/..%2fsite.py").status == 404
    wanted = {"editor": "rm", "journals": "/", "book": "secret.txt", "muse_model": "/m.gguf"}
    client.post("/settings", wanted)
    assert settings.load() == library.settings and not settings.settings_file().exists()
    assert len(library.game_ids()) == 1 and all(book.bundled for book in library.books.all())
    game.write(f"![](../secret.png) ![]({tmp_path / 'secret.png'})")
    shown = re.findall(r'"picture"><img src="(.*?)"', client.get(f"/g/{game.id}/journal").html)
    assert [client.get(address).status for address in shown] == [404, 404]


@pytest.mark.parametrize("kind", ["multipart/form-data; boundary=x", "text/plain"])
def test_a_limit_is_checked_before_the_body_is_read(client, server, kind):
    headers = {"Origin": server.origin, "Content-Type": kind, "Content-Length": str(10**10)}
    reply = client.request("POST", "/shelf/books", None, False, headers)
    assert reply.status == 413 and "Go back" in reply.text
    unsized = {"Origin": server.origin, "Transfer-Encoding": "chunked"}
    assert client.request("POST", "/shelf/books", None, False, unsized).status == 411


def test_the_muses_key_is_set_only_at_the_computer_and_never_shown(client):
    wanted = {"muse_url": "http://127.0.0.1:1/v1", "muse_key": "sk-hush"}
    relayed = client.post("/settings", wanted, **{"X-Forwarded-For": "127.0.0.2"})
    assert "only at the computer" in relayed.text and not settings.load().muse_url
    pages = [relayed, client.post("/settings", wanted | {"night_turns": "never"})]
    assert not settings.load().muse_key and "give it again" in pages[-1].text
    pages += [client.post("/settings", wanted), client.get("/settings").send("/settings")]
    assert settings.load().muse_key == "sk-hush"
    assert not any("sk-hush" in page.html for page in pages)
    pages[-1].send("/settings", forget_key="yes")
    assert settings.load().muse_key == ""


def test_a_code_pairs_one_device_once_and_it_can_be_forgotten(game):
    with Server("--url", OUTSIDE) as server:
        assert server.told["pair"].startswith(f"{OUTSIDE}/pair?code=")
        phone = Client(server.port, **THROUGH, **{"User-Agent": "iPhone Safari"})
        page = phone.get(server.told["pair"].removeprefix(OUTSIDE))
        assert phone.get("/").status == 403
        paired = page.send("code", code=page.value("code").lower(), follow=False)
        assert "secure" in paired.headers["set-cookie"].lower()
        assert game.title in phone.get("/").text
        assert (
            Client(server.port, **THROUGH).post("/pair", {"code": code_of(server.told)}).status
            == 403
        )

        listed = phone.get("/devices")
        assert "Safari on iPhone (this one)" in listed.text
        asking = listed.send("forget", forget=re.search(r'"forget" value="(\w+)', listed.html)[1])
        assert "Forget Safari on iPhone, which you are using now?" in asking.text
        assert phone.get("/").status == 200
        asking.send("sure", sure="yes")
        assert phone.get("/").status == 403


def test_paired_phones_can_be_told_apart(client, library):
    door = access.Access(access.home_of(library.path))
    cookies = client.cookies
    for name in ("", "", " Pell’s <old> phone "):
        client.cookies, client.headers = {}, {"User-Agent": "iPhone Safari"}
        client.get(f"/pair?code={door.new_code()}").send("code", name=name, follow=False)
    client.cookies = cookies
    names = ["Safari on iPhone", "Safari on iPhone 2", "Pell’s <old> phone"]
    listed = client.get("/devices").text
    assert all(
        re.search(rf"{name} Last used on .*? Paired on .*?, at \d", listed) for name in names
    )


def test_a_phone_is_listed_by_the_day_on_which_it_last_came_in(tmp_path):
    proof = hashlib.sha256(b"cookie").hexdigest()
    device = {"id": "0a", "name": "A phone", "paired": "2020-12-01", "proof": proof}
    (tmp_path / "access.json").write_text(json.dumps({"paired": [device]}))
    door = access.Access(tmp_path)
    assert door.devices()[0].used_on == date(2020, 12, 1)
    assert door.visitor("cookie") == "0a" and door.devices()[0].used_on == date.today()


def test_behind_a_tunnel_no_request_is_the_computers_own():
    with Server("--url", OUTSIDE) as server:
        client = server.client()
        assert "only at the computer" in client.post("/settings", {"muse_key": "k"}).text
        assert "only at the computer" in client.post("/devices").text
        again = grimoire_apart("web", "--no-browser", "--json", "--url", OUTSIDE).json
        assert Client(server.port, **THROUGH).post("/pair", {"code": code_of(again)}).status == 200
    assert not settings.load().muse_key


def test_guessing_is_slowed():
    with Server("--url", "http://diary.example") as server:
        guesser = Client(server.port)
        tries = [guesser.post("/pair", {"code": "AAAA-AAAA"}).status for _ in range(12)]
        assert tries[:3] == [403] * 3 and tries.count(429) >= 6
    assert "is not encrypted" in " ".join(server.said.split())


def test_a_code_lasts_ten_minutes(tmp_path, monkeypatch):
    door, now = access.Access(tmp_path / "web"), time.time()
    code = door.new_code()
    monkeypatch.setattr(time, "time", lambda: now + 610)
    with pytest.raises(access.UserError, match="ten minutes"):
        door.pair(code, "A phone")
    monkeypatch.setattr(time, "time", lambda: now + 590)
    assert door.visitor(door.pair(code, "A phone")) == door.devices()[0].id


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.heavy
def test_a_second_command_gets_the_running_server_which_ends_cleanly(server, stop):
    assert grimoire_apart("web", "--no-browser", "--json").json == {"url": server.url}
    refused = grimoire_apart("web", "--no-browser", "--url", OUTSIDE)
    assert refused.code == 1 and "already running" in refused.err
    if sys.platform == "win32":
        return  # where one process cannot ask another to stop, only kill it
    server.process.send_signal(stop)
    assert server.process.communicate(timeout=20) == (b"", b"") and server.process.returncode == 0
    server.said = ""


def test_bad_options_get_a_sentence(tmp_path):
    (tmp_path / "not.pem").write_text("no")
    with socket.create_server(("127.0.0.1", 0)) as other:
        for options, said in (
            (["--port", other.getsockname()[1]], "in use by another program"),
            (["--url", "diary.example/mine"], "not the address of a whole site"),
            (["--cert", "not.pem"], "Give both"),
            (["--phone", "--cert", "not.pem", "--key", "not.pem"], "not a certificate"),
        ):
            result = grimoire("web", "--no-browser", *options)
            assert result.code == 1 and said in " ".join(result.err.split())


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform != "linux", reason="It makes network namespaces")
def test_a_phone_pairs_over_a_network_of_its_own(game, tmp_path):
    inside = ["unshare", "--map-root-user", "--net", sys.executable, "-m", "tests.web.two_hosts"]
    done = subprocess.run(
        [*inside, "as_computer", tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "on no local network" in seen["before the network"]
    assert seen["by default"] == {"reached": False}
    for whose in ("ours", "given"):
        assert seen[whose] == {
            "reached": True,
            "unpaired": 403,
            "wizard": True,
            "may set key": False,
            "plain HTTP": "",
        }
    assert seen["browser"] == {"asked": True, "secure cookie": True, "fingerprint told": True}
    assert "Written on the phone." in [entry.prose for entry in Library().open().entries()]
    assert seen["moved"] == {
        "told": f"https://{two_hosts.ELSEWHERE}",
        "same server": True,
        "reached": True,
        "firewall": True,
        "page follows": True,
    }
    assert seen["QR code"] and seen["same certificate"] and seen["still paired"]


def test_the_certificate_is_kept_until_an_address_is_new_or_it_is_due(tmp_path, monkeypatch):
    home, office = ["192.168.1.2"], ["10.0.0.7"]
    first = certificate.load_or_create(tmp_path, home)
    assert certificate.load_or_create(tmp_path, home) == first
    second = certificate.load_or_create(tmp_path, office)
    assert second != first and certificate.load_or_create(tmp_path, home) == second
    made = x509.load_pem_x509_certificate(second.file.read_bytes())
    assert (made.not_valid_after_utc - made.not_valid_before_utc).days <= 825
    assert not made.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert sys.platform == "win32" or second.key.stat().st_mode & 0o077 == 0

    second.file.write_text("cut short", encoding="utf-8")
    third = certificate.load_or_create(tmp_path, home)
    monkeypatch.setattr(certificate, "_RENEWAL", timedelta(days=801))
    assert len({second, third, certificate.load_or_create(tmp_path, home)}) == 3


def test_a_phone_that_was_paired_in_the_clear_must_pair_again(tmp_path):
    proof = hashlib.sha256(b"overheard").hexdigest()
    device = {"id": "0a", "name": "A phone", "paired": "2026-12-01", "proof": proof}
    (tmp_path / "access.json").write_text(json.dumps({"cookie": "own", "devices": [device]}))
    door = access.Access(tmp_path)
    assert (door.visitor("overheard"), door.visitor("own")) == ("", access.COMPUTER)

"""A computer and a phone, each in a network namespace, joined by a cable and to nothing else.

It is run inside a new namespace, and prints what the phone saw.
"""

import hashlib
import http.client
import json
import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from companion import Library
from companion.ui.web import access
from tests.support import grimoire_apart
from tests.web.conftest import QUIET, SIZES
from tests.web.serving import Client, Server

COMPUTER, PHONE = "192.168.77.1", "192.168.77.2"
ELSEWHERE = "192.168.77.9"  # the computer's address, once it has changed


def run(*command):
    return subprocess.run([*map(str, command)], check=True, stdout=-1, text=True).stdout


def as_phone(address, cert):
    """A client that checks the certificate, and one that sends plain HTTP with its cookie."""
    parts = urlsplit(address)
    origin = f"{parts.scheme}://{parts.netloc}"
    phone, trusting = Client(parts.port, Origin=origin), ssl.create_default_context(cafile=cert)
    phone.connect = partial(
        http.client.HTTPSConnection, parts.hostname, parts.port, context=trusting
    )
    try:
        unpaired = phone.get("/").status
    except ConnectionRefusedError:
        return {"reached": False}
    game = phone.get(address.removeprefix(origin)).send("code")
    phone.post("/settings", {"muse_key": "k"})
    return {
        "reached": True,
        "unpaired": unpaired,
        "wizard": Library().open().title in game.text,
        "may set key": bool(Library().settings.muse_key),
        "plain HTTP": in_the_clear(parts, phone.cookies),
    }


def in_the_clear(parts, cookies):
    """All the text that comes back."""
    cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
    request = f"GET /games HTTP/1.0\r\nHost: {parts.netloc}\r\nCookie: {cookie}\r\n\r\n"
    with socket.create_connection((parts.hostname, parts.port)) as connection:
        connection.sendall(request.encode())
        with suppress(ConnectionResetError):
            return "".join(
                re.findall("[ -~]{3,}", connection.makefile("rb").read().decode("latin-1"))
            )
    return ""


def as_browser(address, profile):
    """Chromium, which is taken past its warning as a player would do it."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            args=[*QUIET, "--no-proxy-server"],
            **SIZES["phone"],
        )
        page, asked = context.new_page(), False
        try:
            page.goto(address)
        except Error as error:
            asked = "ERR_CERT_AUTHORITY_INVALID" in str(error)
            page.locator("#details-button").tap()
            page.locator("#proceed-link").tap()
        if "/pair" in address:
            page.get_by_role("button", name="Open the book").tap()
            page.locator("textarea").fill("Written on the phone.")
            page.get_by_role("button", name="Done").tap()
            page.get_by_text("Written on the phone.").first.wait_for(state="attached")
            page.locator("textarea").wait_for(state="detached")
        page.get_by_role("link", name="Journal").first.wait_for()
        secure = [cookie["secure"] for cookie in context.cookies()] == [True]
        context.close()
    return {"asked": asked, "secure cookie": secure}


def scanned(server, folder):
    """What a camera reads from the QR code on the computer's screen."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*QUIET, "--no-proxy-server"]
        )
        page = browser.new_page(color_scheme="dark")
        page.goto(server.url)
        page.goto(f"{server.origin}/devices")
        page.get_by_role("button", name="Pair a phone").click()
        page.locator(".qr").wait_for()
        page.screenshot(path=f"{folder}/screen.png")
        browser.close()
    return run("zbarimg", "--quiet", "--raw", "--nodbus", f"{folder}/screen.png").strip()


def change_address(old, new):
    run("ip", "address", "del", f"{old}/24", "dev", "wlan0")
    run("ip", "address", "add", f"{new}/24", "dev", "wlan0")


def as_computer(folder):
    assert not [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]
    cert, key, seen = f"{folder}/cert.pem", f"{folder}/key.pem", {}
    run("ip", "link", "set", "lo", "up")
    seen["before the network"] = grimoire_apart("web", "--phone", "--no-browser").err
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=g"
    run(*making.split(), "-addext", f"subjectAltName=IP:{COMPUTER}", "-out", cert, "-keyout", key)
    with subprocess.Popen(
        ["unshare", "--net", "sh", "-c", "echo; cat"], stdin=-1, stdout=-1
    ) as far:
        far.stdout.readline()
        there = partial(run, "nsenter", "--net", "--target", far.pid)
        run("ip", "link", "add", "wlan0", "type", "veth", "peer", "wlan1", "netns", far.pid)
        for where, name, address in ((run, "wlan0", COMPUTER), (there, "wlan1", PHONE)):
            where("ip", "address", "add", f"{address}/24", "dev", name)
            where("ip", "link", "set", name, "up")

        def visit(who, *arguments):
            return json.loads(there(sys.executable, "-m", __spec__.name, who, *arguments))

        with Server() as server:
            seen["by default"] = visit("as_phone", f"https://{COMPUTER}:{server.port}/", cert)
        ours = access.home_of(Library().path) / "certificate.pem"
        with Server("--phone") as server:
            seen["browser"] = visit("as_browser", scanned(server, folder), f"{folder}/profile")
            pairing = server.client().post("/devices")
            seen["QR code"] = "<svg" in pairing.html and "will warn" in pairing.text
            served = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate((COMPUTER, server.port)))
            fingerprint = hashlib.sha256(served).digest().hex(" ").upper()
            seen["browser"]["fingerprint told"] = fingerprint in pairing.text
        made = ours.read_bytes()
        with Server("--phone", port=server.port) as server:
            seen["ours"] = visit("as_phone", server.told["pair"], ours)
            seen["same certificate"] = ours.read_bytes() == made
            home = server.told["pair"].partition("/pair")[0]
            seen["still paired"] = visit("as_browser", home, f"{folder}/profile")["secure cookie"]

            change_address(COMPUTER, ELSEWHERE)
            said = " ".join(grimoire_apart("web", "--phone", "--no-browser").out.split())
            told = grimoire_apart("web", "--phone", "--no-browser", "--json").json
            seen["moved"] = {
                "told": re.search(r"https://[\d.]+", said)[0],
                "same server": told["url"] == server.url,
                "reached": visit("as_phone", told["pair"], ours)["wizard"],
                "firewall": "firewall" in said,
            }
            change_address(ELSEWHERE, COMPUTER)
            pairing = server.client().post("/devices").text
            seen["moved"]["page follows"] = (
                f"https://{COMPUTER}:" in pairing and "firewall" in pairing
            )
        with Server("--phone", "--cert", cert, "--key", key) as server:
            seen["given"] = visit("as_phone", server.told["pair"], cert)
    return seen


if __name__ == "__main__":
    who, *arguments = sys.argv[1:]
    roles = {each.__name__: each for each in (as_computer, as_phone, as_browser)}
    print(json.dumps(roles[who](*arguments)))

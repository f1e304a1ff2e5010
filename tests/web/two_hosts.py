"""A computer and a phone, each in a network namespace, joined by a cable and to nothing else.

It is run inside a new namespace, and prints what the phone saw.
"""

import http.client
import json
import socket
import ssl
import subprocess
import sys
from functools import partial
from urllib.parse import urlsplit

from companion import Library
from tests.support import grimoire_apart
from tests.web.serving import Client, Server

COMPUTER, PHONE = "192.168.77.1", "192.168.77.2"


def run(*command):
    return subprocess.run([*map(str, command)], check=True, stdout=-1, text=True).stdout


def as_phone(address, cert):
    parts = urlsplit(address)
    origin = f"{parts.scheme}://{parts.netloc}"
    phone = Client(parts.port, Origin=origin)
    phone.connect = partial(http.client.HTTPConnection, COMPUTER, parts.port)
    if parts.scheme == "https":
        trusting = ssl.create_default_context(cafile=cert)
        phone.connect = partial(http.client.HTTPSConnection, COMPUTER, parts.port, context=trusting)
    try:
        unpaired = phone.get("/").status
    except ConnectionRefusedError:
        return {"reached": False}
    game = phone.get(address.removeprefix(origin)).send("code")
    phone.post("/settings", {"muse_key": "k"})
    wizard, key = Library().open().title in game.text, bool(Library().settings.muse_key)
    return {"reached": True, "unpaired": unpaired, "wizard": wizard, "may set key": key}


def as_computer(folder):
    assert not [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]
    cert, key, seen = f"{folder}/cert.pem", f"{folder}/key.pem", {"warned": {}}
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

        def visit(address):
            return json.loads(there(sys.executable, "-m", __spec__.name, address, cert))

        with Server() as server:
            seen["by default"] = visit(f"http://{COMPUTER}:{server.port}/")
        for scheme, options in (("http", []), ("https", ["--cert", cert, "--key", key])):
            with Server("--phone", *options) as server:
                seen[scheme] = visit(server.told["pair"])
                seen["QR code"] = "<svg" in server.client().post("/devices").html
            seen["warned"][scheme] = "could read" in " ".join(server.said.split())
    return seen


if __name__ == "__main__":
    print(json.dumps((as_phone if sys.argv[2:] else as_computer)(*sys.argv[1:])))

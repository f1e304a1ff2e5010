"""The web application inside a browser, with no server. The rest of it is in `pocket/`."""

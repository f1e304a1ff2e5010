"""Play in a browser: pages and forms over `Library` and `Session`."""

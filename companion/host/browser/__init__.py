"""A browser as the host: one thread in a worker, under Pyodide. Its scripts are in `pocket/`."""

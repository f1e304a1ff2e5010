"""Starting the `grimoire` command, which `python -m companion` also does."""

import atexit
import gc


def start() -> None:
    # A command is mostly imports, which make no garbage: looking for it takes a fifth of the time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from companion.ui.cli import main

    main()


if __name__ == "__main__":
    start()

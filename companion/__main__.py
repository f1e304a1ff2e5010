"""Start the `grimoire` command, as `python -m companion` also does."""

import atexit
import gc


def tune_garbage_collector() -> None:
    """A command is mostly imports, which make no garbage: looking for it took a fifth of the time.

    On the screen, a full collection would stall a move for 50 ms. This makes those rare too.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def start() -> None:
    tune_garbage_collector()
    from companion.ui.cli import main

    main()


if __name__ == "__main__":
    start()

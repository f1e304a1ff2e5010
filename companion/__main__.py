"""Start the `grimoire` command, as `python -m companion` also does."""

import atexit
import gc


def tune_garbage_collector() -> None:
    """Starting is mostly imports, which make no garbage: looking for it took a fifth of the time.

    So the first collection is put off. After it they are small, and a full one, which would stall
    a move on the screen for 50 ms, is rare.
    """

    def settle(phase: str, _: object) -> None:
        if phase == "stop":
            gc.callbacks.remove(settle)
            gc.freeze()
            gc.set_threshold(2000, 10, 1000)

    gc.set_threshold(100_000)
    gc.callbacks.append(settle)
    atexit.register(gc.freeze)


def start() -> None:
    tune_garbage_collector()
    from companion.ui.cli import main

    main()


if __name__ == "__main__":
    start()

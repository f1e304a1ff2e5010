"""Load in the background, while the player reads the screen, what a first move would wait for."""

from contextlib import suppress

from textual.worker import get_current_worker

from companion.app.play.preload import Loads
from companion.ui.screen.panel import PanelHost


def start(host: PanelHost, loads: Loads) -> None:
    def work() -> None:
        worker = get_current_worker()
        with suppress(Exception):  # the move that needs the thing will report any error
            for load in loads:
                if worker.is_cancelled:
                    return
                load()

    app = host.app
    if not app.is_headless:  # with no player reading, there is no idle time to use
        app.call_after_refresh(app.run_worker, work, group="preload", thread=True, exclusive=True)

"""For the Makefile: print `large` if the player has a language model here, or has named one."""

import contextlib

from companion.base import settings
from companion.base.errors import UserError
from companion.muse.models import model_store


def main() -> None:
    with contextlib.suppress(UserError):  # the game says what is wrong with the settings
        now = settings.load()
        if now.muse_url or now.muse_model.lower() in model_store.NO_MODEL:
            return
        if now.muse_model or model_store.source_of("").path.is_file():
            print("large")


if __name__ == "__main__":
    main()

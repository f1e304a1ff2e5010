"""An error that we did not foresee: a report on disk, and one sentence for the player."""

import platform
import traceback
from datetime import datetime

from companion import __version__
from companion.base import paths
from companion.base.files import write_whole
from companion.base.messages import joined, remedy


def report(error: BaseException) -> str:
    """Write the report, and say where it is."""
    path = paths.data_dir() / "reports" / f"{datetime.now():%Y-%m-%d-%H%M%S}.txt"
    about = f"grimoire {__version__}, Python {platform.python_version()}, {platform.platform()}"
    text = "\n\n".join((about, "".join(traceback.format_exception(error))))
    try:
        write_whole(path, text.encode(errors="replace"), private=True)
        where: str = remedy("send-report", path=path)
    except OSError:
        where = f"No report could be written: {error}"
    return joined(
        f"Something unexpected went wrong ({type(error).__name__}).",
        "Your journal and your draft are as last saved.",
        where,
    )

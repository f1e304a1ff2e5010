from tests.journal.conftest import no_waiting_for_the_disk  # noqa: F401
from tests.muse.conftest import mock, serve  # noqa: F401

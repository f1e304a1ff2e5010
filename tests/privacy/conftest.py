from tests.muse.conftest import mock, serve  # noqa: F401

"""Find out that a model's library does not load, before its model is downloaded."""

from importlib import import_module

from companion.base.errors import UserError
from companion.base.prose import shortened

SMALL, LARGE = "companion.muse.models.onnx_embedder", "xllamacpp"  # the modules that load each
EXTRAS = {SMALL: "grimoire-companion[muse-small]", LARGE: "grimoire-companion[muse]"}
WINDOWS_RUNTIME = (
    "It needs the Microsoft Visual C++ Redistributable, which is free from Microsoft. Install "
    "that, and start the companion again."
)


def load_failure(module: str) -> str:
    """Why a module cannot be imported; or nothing, if it can."""
    try:
        import_module(module)
    except (ImportError, OSError) as error:
        return str(error) or "it does not load"
    return ""


def lacks_windows_runtime(failure: str) -> bool:
    """These are Python's words when Windows cannot find a DLL that an extension needs."""
    return "DLL load failed" in failure


def raise_for(module: str, failure: str) -> None:
    if failure:
        again = f"Install {EXTRAS[module]} again."
        raise UserError(
            f"The model cannot run here ({shortened(failure, 160).rstrip('.')}).",
            WINDOWS_RUNTIME if lacks_windows_runtime(failure) else again,
        )

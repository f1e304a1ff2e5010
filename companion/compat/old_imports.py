"""Let the modules and names in `moved.MOVED` be imported, each with a `DeprecationWarning`."""

import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import FunctionType, ModuleType
from typing import Any

from companion.compat.moved import MOVED, PARAMETERS

_ROOT = "companion."
_MODULES = {old.partition(":")[0] for old in MOVED}
_PACKAGES = {old.rpartition(".")[0] for old in _MODULES}
_unpatched: dict[tuple[ModuleType, str], object] = {}


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def _warn(old: str) -> None:
    was, now = (_ROOT + name.replace(":", ".") for name in (old, MOVED[old]))
    message = f"{was} is now {now}. Only the names in companion.__all__ are a stable API."
    warnings.warn(message, DeprecationWarning, stacklevel=3)


def _resolve(new: str) -> Any:
    module, _, name = new.partition(":")
    found = import_module(_ROOT + module)
    return getattr(found, name) if name else found


@cache
def _with_old_parameters(function: FunctionType) -> Callable[..., Any]:
    first = function.__code__.co_varnames[:1]
    old = next((old for old, new in PARAMETERS.items() if (new,) == first), None)
    if old is None:
        return function

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        if old in named:
            named[first[0]] = named.pop(old)
        return function(*arguments, **named)

    return call


class _WithOldNames(ModuleType):
    """A module that is where it was, though something in it is not."""

    def __getattr__(self, name: str) -> Any:
        if (old := f"{self.__name__.removeprefix(_ROOT)}:{name}") not in MOVED:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        _warn(old)
        return _resolve(MOVED[old])


class _MovedModule(ModuleType):
    """Stands at a module's old name, and reads and writes the new one."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [each for each in dir(self) if not each.startswith("_")]
        module, name = self._place(name)
        found = getattr(module, name)
        return _with_old_parameters(found) if isinstance(found, FunctionType) else found

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            place = self._place(name)
            _unpatched.setdefault(place, getattr(*place, None))
            setattr(*place, value)

    def __delattr__(self, name: str) -> None:
        """This is how a tool for patching undoes a name that it did not find in `__dict__`."""
        place = self._place(name)
        setattr(*place, _unpatched.pop(place))

    def __dir__(self) -> list[str]:
        old = self.__name__.removeprefix(_ROOT)
        renamed = (key.partition(":")[2] for key in MOVED if key.startswith(f"{old}:"))
        return sorted({*dir(_resolve(MOVED[old])), *renamed})

    def _place(self, name: str) -> tuple[ModuleType, str]:
        old = self.__name__.removeprefix(_ROOT)
        module, _, name = MOVED.get(f"{old}:{name}", f"{MOVED[old]}:{name}").partition(":")
        return _resolve(module), name


class _Finder:
    """Finds the modules that have a row in the table, and is the loader of those that moved."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT)
        if old == name or old not in _MODULES:
            return None
        if old in MOVED:
            loader: Any = self
            return ModuleSpec(name, loader, is_package=old in _PACKAGES)
        if spec := PathFinder.find_spec(name, path):
            vars(spec.loader)["create_module"] = lambda spec: _WithOldNames(spec.name)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        is_package = spec.submodule_search_locations is not None
        return (ModuleType if is_package else _MovedModule)(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        _warn(module.__name__.removeprefix(_ROOT))

"""Shortcuts in loading modules, which is most of a short command's time."""

import importlib
import marshal
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from types import CodeType, ModuleType

_BYTECODE_SUFFIX = f".{sys.implementation.cache_tag}.pyc"
_READ_BYTES = 1 << 16


@contextmanager
def deferred(module: str, *type_names: str) -> Iterator[None]:
    """A library that is imported in the block loads this module only when it first uses it.

    `type_names` are the module's classes that the library names meanwhile, for type checkers only.
    """
    stand_in = _Deferred(module)
    vars(stand_in).update(dict.fromkeys(type_names, object))
    sys.modules.setdefault(module, stand_in)
    try:
        yield
    finally:
        stand_in.withdraw()
        for name in type_names:
            delattr(stand_in, name)


class _Deferred(ModuleType):
    """Passes for a module. `LazyLoader` would not do: any `import` of its module loads it."""

    def __getattr__(self, name: str) -> object:
        self.withdraw()
        return getattr(importlib.import_module(self.__name__), name)

    def withdraw(self) -> None:
        """Let later imports get the real module."""
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


class OwnModuleFinder:
    """An entry for `sys.meta_path`: a short way from the name of one of our modules to its code.

    Python asks several finders for each module, lists each package's folder, and works out the
    same paths twice. For our small modules, that takes longer than running them. Whatever is out
    of the ordinary, such as stale bytecode or a zipped package, is left to Python.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith("condor_cli."):
            return None
        folder, stem = path[0], name.rpartition(".")[2]
        return _spec(name, folder, stem) or _spec(name, f"{folder}/{stem}", "__init__")


class _Loader(SourceFileLoader):
    """A loader whose module's bytecode has been read already."""

    def __init__(self, name: str, source: str, bytecode: bytes) -> None:
        super().__init__(name, source)
        self._bytecode = bytecode

    def get_code(self, fullname: str) -> CodeType | None:
        bytecode, self._bytecode = self._bytecode, b""  # the module keeps its loader for ever
        return marshal.loads(bytecode) if bytecode else super().get_code(fullname)


def _spec(name: str, folder: str, stem: str) -> ModuleSpec | None:
    """None unless the source file is there, and its bytecode is up to date."""
    source, cached = f"{folder}/{stem}.py", f"{folder}/__pycache__/{stem}{_BYTECODE_SUFFIX}"
    try:
        header = _header(os.stat(source))
        data = _read(cached)
    except OSError:
        return None
    if not data.startswith(header):
        return None
    spec = ModuleSpec(name, _Loader(name, source, data[len(header) :]), origin=source)
    spec.has_location, spec.cached = True, cached
    if stem == "__init__":
        spec.submodule_search_locations = [folder]
    return spec


def _read(path: str) -> bytes:
    """With half the system calls that a file object makes."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return b"".join(iter(lambda: os.read(descriptor, _READ_BYTES), b""))
    finally:
        os.close(descriptor)


def _header(source: os.stat_result) -> bytes:
    """How the bytecode of such a source file begins, by PEP 552: no flags, its time, its size."""
    stamp = int(source.st_mtime) % 2**32
    return (
        MAGIC_NUMBER + bytes(4) + stamp.to_bytes(4, "little") + source.st_size.to_bytes(4, "little")
    )

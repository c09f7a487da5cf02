"""Reading a DAG's files, and writing those that tell of it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from condor_cli.errors import Origin
from condor_cli.text import encode, read_text


class Sources:
    """The text of a DAG's files, each read once. With the same `texts`, it is the same DAG."""

    def __init__(self, folder: str, texts: dict[str, str] | None = None) -> None:
        self.folder = folder
        self.texts = texts or {}

    def read(self, name: str, where: Origin | None = None) -> str:
        if name not in self.texts:
            self.texts[name] = read_text(os.path.join(self.folder, name), where)
        return self.texts[name]


def replace_file(path: str, pieces: Iterable[str], durable: bool = False) -> None:
    """A reader, or whoever comes after a crash, finds the old file or the whole new one."""
    path = os.path.realpath(path)
    if os.path.exists(path) and not os.path.isfile(path):  # such as /dev/null
        append_text(path, "".join(pieces))
        return
    draft = path + ".tmp"
    try:
        with open(draft, "wb") as file:
            file.writelines(map(encode, pieces))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        remove_file(draft)


def append_text(path: str, text: str) -> None:
    with open(path, "ab") as file:
        file.write(encode(text))


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)

"""A name for a scratch folder that leaves room for Unix sockets inside it.

A socket's path has at most 103 bytes on macOS, and Python's multiprocessing needs 32 of them below
TMPDIR. A longer folder is reached through a link, one for each pool, in a private folder of /tmp.
"""

from __future__ import annotations

import os
import stat
import zlib
from contextlib import suppress

_LONGEST = 103 - 32


def short_path(scratch: str) -> str:
    """The folder's own path if that is short enough, or if no link can be trusted."""
    if len(os.fsencode(scratch)) <= _LONGEST:
        return scratch
    execute, name = os.path.split(scratch)
    links = f"/tmp/condor-cli-{os.getuid()}"
    link = f"{links}/{zlib.crc32(os.fsencode(execute)):08x}"
    with suppress(OSError):
        if not os.path.islink(link):
            _make(links, link, execute)
        if _is_private(links) and os.readlink(link) == execute:
            return f"{link}/{name}"
    return scratch


def _make(links: str, link: str, execute: str) -> None:
    with suppress(FileExistsError):
        os.mkdir(links, 0o700)
    if not _is_private(links):
        return
    for other in os.scandir(links):
        if other.is_symlink() and not os.path.exists(other):  # its pool has been deleted
            with suppress(FileNotFoundError):
                os.unlink(other)
    with suppress(FileExistsError):
        os.symlink(execute, link)


def _is_private(folder: str) -> bool:
    status = os.lstat(folder)
    is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()
    return is_ours and not status.st_mode & 0o077

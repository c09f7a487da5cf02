"""The runner's own log: $(LOG)/RunnerLog and, when that is full, one RunnerLog.old."""

from __future__ import annotations

import _thread
import os
import time
from contextlib import suppress

from condor_cli.text import encode

FILE_NAME = "RunnerLog"


class RunnerLog:
    """Also serves as `sys.stderr`. A line that cannot be written is dropped."""

    def __init__(self, folder: str) -> None:
        self.limit = 10 << 20
        self._path = os.path.join(folder, FILE_NAME)
        self._lock = _thread.allocate_lock()

    def __call__(self, message: str) -> None:
        line = time.strftime("%m/%d/%y %H:%M:%S ") + message.replace("\n", "\n    ") + "\n"
        with self._lock, suppress(OSError):
            with open(self._path, "ab", buffering=0) as file:
                file.write(encode(line))
                full = file.tell() > self.limit
            if full:
                os.replace(self._path, self._path + ".old")

    def write(self, text: str) -> int:
        if text.strip():
            self(text.rstrip())
        return len(text)

    def flush(self) -> None:
        """Nothing is buffered."""

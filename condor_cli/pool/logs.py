"""Getting events into jobs' logs: committed with their change, then appended exactly once."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import suppress

from condor_cli.errors import Hint
from condor_cli.store import outbox
from condor_cli.store.database import Database, StoreError
from condor_cli.store.jobs import JobTable
from condor_cli.text import encode
from condor_cli.userlog.events import Event, render
from condor_cli.userlog.writer import append_once, log_size

_LOG_ATTRIBUTES = ("UserLog", "DAGManNodesLog")
# After these the events wait for another try. After any other error the log is given up on.
_PASSING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EFBIG, errno.EMFILE, errno.ESTALE)
_KEPT = "Its events are kept, and are written when there is room."
_MISSED = "The jobs are changed all the same, but their log misses that."


def log_paths(jobs: JobTable) -> dict[str, list[int]]:
    """For each log that some of these jobs have, their rows."""
    logs: dict[str, list[int]] = {}
    for name in _LOG_ATTRIBUTES:
        paths = jobs.values(name)
        if not any(paths):
            continue
        found: dict[str, list[int]] = {}
        for row, path in enumerate(paths):
            if isinstance(path, str) and path and path != os.devnull and "\0" not in path:
                if path[0] != "/":
                    path = os.path.join(str(jobs.values("Iwd")[row]), path)
                found.setdefault(path, []).append(row)
        for path, rows in found.items():
            logs[path] = sorted({*logs[path], *rows}) if path in logs else rows
    return logs


def post_event(database: Database, jobs: JobTable, event: Event, now: int) -> bool:
    """Returns whether any of the jobs has a log."""

    def rows() -> Iterator[tuple[str, int, bytes]]:
        for path, members in logs.items():
            text = render(event, map(jobs.ids.__getitem__, members), now)
            yield path, log_size(path), encode(text)

    logs = log_paths(jobs)
    if logs:
        outbox.post_events(database, rows())
    return bool(logs)


def deliver_events(database: Database, *, sync: bool) -> list[Hint]:
    """Empty the outbox into the logs, and say which failed. The caller must be the only writer."""
    hints: list[Hint] = []
    done: list[int] = []
    for path, (offset, positions) in outbox.waiting_logs(database).items():
        try:
            append_once(path, offset, outbox.event_texts(database, positions), sync=sync)
        except OSError as error:
            if error.errno in _PASSING_ERRORS:
                hints.append(_unwritten(path, error, _KEPT))
                continue
            hints.append(_unwritten(path, error, _MISSED))
        done += positions
    if done:
        # Should this fail or be undone, the next delivery finds the events in their logs.
        with suppress(StoreError), database.writing(durable=False):
            outbox.delete_events(database, done)
    return hints


def _unwritten(path: str, error: OSError, remedy: str) -> Hint:
    return Hint(f"cannot write the job log {path}: {error.strerror}.", remedy=remedy)

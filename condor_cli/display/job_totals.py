"""The lines that count jobs by status. They leave out scheduler-universe jobs, such as DAGs."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from typing import TYPE_CHECKING

from condor_cli.display.cells import integers
from condor_cli.jobs import status

if TYPE_CHECKING:
    from condor_cli.classad.table import Table

_COUNTED = (
    ("completed", "done", (status.COMPLETED,)),
    ("removed", "removed", (status.REMOVED,)),
    ("idle", "idle", (status.IDLE,)),
    ("running", "running", (status.RUNNING, status.TRANSFERRING_OUTPUT)),
    ("held", "held", (status.HELD,)),
    ("suspended", "suspended", (status.SUSPENDED,)),
)


def counted(pages: Iterable[Table], counts: Counter[int]) -> Iterator[Table]:
    """The same pages, adding each one's jobs to `counts` as it passes."""
    for page in pages:
        statuses: Iterable[int] = integers(page, "JobStatus")
        universes = integers(page, "JobUniverse")
        if status.SCHEDULER in universes:
            statuses = compress(statuses, map(status.SCHEDULER.__ne__, universes))
        counts.update(statuses)
        yield page


def write_totals(totals: Iterable[tuple[str, Mapping[int, int]]], padding: int = 0) -> None:
    """A line for each label and its counts by status. All but the last end in a space."""
    lines = [_line(label, counts) for label, counts in totals]
    sys.stdout.write(" \n".join(lines) + " " * padding + "\n\n")


def summary_attributes(counts: Mapping[int, int], prefix: str = "") -> dict[str, int]:
    """The counts as the attributes of the ad that `-totals -long` prints."""
    attributes = {prefix + word.title(): _sum(counts, codes) for word, _, codes in _COUNTED}
    return attributes | {prefix + "Jobs": sum(counts.values())}


def _line(label: str, counts: Mapping[int, int]) -> str:
    parts = []
    for word, state, codes in _COUNTED:
        count = _sum(counts, codes)
        parts.append(f"{count} {word}")
        if count and sys.stdout.isatty():
            from condor_cli.display.terminal import STATE_STYLES, styled

            parts[-1] = styled(parts[-1], STATE_STYLES[state])
    return f"Total for {label}: {sum(counts.values())} jobs; {', '.join(parts)}"


def _sum(counts: Mapping[int, int], codes: Iterable[int]) -> int:
    return sum(counts.get(code, 0) for code in codes)

"""The lines that count jobs by status. They leave out scheduler-universe jobs, such as DAGs."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

from condor_cli.classad.table import Table
from condor_cli.display.terminal.console import STATE_STYLES, harmless, styled
from condor_cli.jobs import status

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
        statuses: Iterable[int] = page.integers("JobStatus")
        universes = page.integers("JobUniverse")
        if status.SCHEDULER in universes:
            statuses = compress(statuses, [kind != status.SCHEDULER for kind in universes])
        counts.update(statuses)
        yield page


def write_totals(
    totals: Iterable[tuple[str, Mapping[int, int]]], padding: int = 0, room: int = 0
) -> None:
    """A line for each label and its counts by status. All but the last end in a space.

    On a terminal, lines that are longer than `room`, if given, leave out the counts that are zero.
    """
    if sys.stdout.isatty():
        lines = [_coloured_line(label, counts, room) for label, counts in totals]
        sys.stdout.write("\n".join(lines) + "\n\n")
    else:
        lines = [_line(label, counts, _parts(counts)) for label, counts in totals]
        sys.stdout.write(" \n".join(lines) + " " * padding + "\n\n")


def summary_attributes(counts: Mapping[int, int], prefix: str = "") -> dict[str, int]:
    """The counts as the attributes of the ad that `-totals -long` prints."""
    attributes = {prefix + word.title(): _sum(counts, codes) for word, _, codes in _COUNTED}
    return attributes | {prefix + "Jobs": sum(counts.values())}


def _parts(counts: Mapping[int, int]) -> dict[str, str]:
    """Each count with its word, and the state that it is of."""
    return {f"{_sum(counts, codes)} {word}": state for word, state, codes in _COUNTED}


def _line(label: str, counts: Mapping[int, int], parts: Iterable[str]) -> str:
    return f"Total for {label}: {sum(counts.values())} jobs; {', '.join(parts)}".rstrip("; ")


def _coloured_line(label: str, counts: Mapping[int, int], room: int) -> str:
    parts = _parts(counts)
    fits = not room or len(_line(label, counts, parts)) <= room
    shown = [
        part if part.startswith("0") else styled(part, STATE_STYLES[state])
        for part, state in parts.items()
        if fits or not part.startswith("0")
    ]
    return _line(harmless(label), counts, shown)


def _sum(counts: Mapping[int, int], codes: Iterable[int]) -> int:
    return sum(counts.get(code, 0) for code in codes)

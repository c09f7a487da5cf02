"""condor_history's tables of our own: jobs on a terminal, and batches."""

from __future__ import annotations

from condor_cli.classad.table import AdTable
from condor_cli.display.jobs import cells
from condor_cli.display.table import units
from condor_cli.display.table.autoformat import job_ids
from condor_cli.display.table.cells import each_row, numbers, strings
from condor_cli.display.table.layout import FIT, Column, TableLayout, Texts, formatted, shown
from condor_cli.jobs.endings import REMOVED, SUCCEEDED, endings

_ROOM_FOR_MORE = 110


def terminal_layout(width: int) -> TableLayout:
    """How each job ended, and its command. Owner and submission are left to wide terminals."""
    owner = Column("OWNER", cells.owners, -8)
    submitted = Column("  SUBMITTED", shown(units.date, "QDate"), 11)
    return TableLayout(
        Column(" ID", job_ids, -9),
        *([owner, submitted] if not 0 < width < _ROOM_FOR_MORE else []),
        Column("  COMPLETED", shown(units.date, "CompletionDate"), 11),
        Column("    RUN_TIME", cells.total_times, 12),
        Column("ST", cells.marked_letters, -2, state=cells.letter_state),
        Column(" EXIT", _exits, 5),
        Column("CMD", cells.short_descriptions),
        trimmed=True,
    )


def _exits(ads: AdTable) -> Texts:
    def exit_text(ending: str, killed: int, signal: int, code: int) -> str:
        if ending in ("", REMOVED):
            return ""
        return f"sig{signal}" if killed else str(code)

    exits = (ads.integers(name) for name in ("ExitBySignal", "ExitSignal", "ExitCode"))
    return each_row(exit_text, endings(ads), *exits)


def batch_layout() -> TableLayout:
    return TableLayout(
        Column("BATCH_NAME", lambda ads: strings(ads, "JobBatchName"), -10, FIT),
        _count_column(SUCCEEDED, "done"),
        _count_column("failed", "failed"),
        _count_column(REMOVED, "removed"),
        Column("    RUN_TIME", shown(units.duration, "RemoteWallClockTime"), 12, FIT),
        Column("PEAK_MB", _peaks, 7, FIT, state=lambda text: "failed" if "!" in text else None),
        Column("REQUEST_MB", shown(_request, "RequestMemory"), 10, FIT),
        Column("CLUSTERS", _clusters),
        trimmed=True,
    )


def _count_column(ending: str, state: str) -> Column:
    counts = formatted(f"Jobs{ending}", "%d")
    width = len(ending)
    return Column(
        ending.upper(), counts, width, FIT, state=lambda text: state if int(text) else None
    )


def _request(megabytes: float | None) -> str:
    return "_" if megabytes is None else str(int(megabytes))


def _peaks(ads: AdTable) -> Texts:
    def peak(used: int | None, asked: int | None) -> str:
        if not used:
            return "_"
        return f"!{used}" if asked and used > asked else str(used)

    return each_row(peak, numbers(ads, "MemoryUsage"), numbers(ads, "RequestMemory"))


def _clusters(ads: AdTable) -> Texts:
    ends = (ads.integers(name) for name in ("ClusterId", "LastClusterId"))
    return each_row(lambda first, last: f"{first}" if first == last else f"{first}-{last}", *ends)

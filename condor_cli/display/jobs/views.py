"""The tables with one line for each job."""

from __future__ import annotations

import sys
from functools import partial

from condor_cli.classad.expr import parse, reference
from condor_cli.display.jobs import cells
from condor_cli.display.table import units
from condor_cli.display.table.autoformat import job_ids
from condor_cli.display.table.cells import each, spell
from condor_cli.display.table.layout import (
    CUT,
    FIT,
    SPILL,
    Column,
    TableLayout,
    count_column,
    formatted,
    raw_texts,
    shown,
    value_column,
)

_GRID_STATES = {"IDLE": "idle", "PENDING": "idle", "RUNNING": "running", "COMPLETED": "done"}


def run_time_column(option: str | None) -> Column:
    """The column of times that -cputime or -cumulative-time asks for, or else the current run's."""
    if option == "-cputime":
        return Column("    CPU_TIME", shown(units.duration, "RemoteUserCpu"), 12)
    cumulative = option == "-cumulative-time"
    return Column("    RUN_TIME", partial(cells.run_times, cumulative=cumulative), 12)


def queue_layout(run_time: Column, owner: Column | None = None, wide: bool = False) -> TableLayout:
    """The table of -nobatch. Unless `wide`, the owner's column keeps its width."""
    names = owner or _owner_column()
    names.sizing = FIT
    size = Column("SIZE", cells.megabytes, 4, FIT)
    size.show = partial(each, lambda amount: None if amount is None else f"{amount:.1f}")
    layout = _job_layout(
        names,
        _date_column("  SUBMITTED", "QDate"),
        run_time,
        _status_column(),
        value_column("PRI", reference("JobPrio")),
        size,
        Column("CMD", cells.short_descriptions if sys.stdout.isatty() else cells.descriptions),
    )

    def settle(widths: list[int]) -> None:
        # HTCondor shows whole sizes only in a table whose ids or owners outgrow their columns.
        fixed = [] if wide else [names]
        if widths[:3] == [column.width for column in layout.columns[:3]]:
            fixed.append(size)
        for column in fixed:
            column.sizing = CUT
            widths[layout.columns.index(column)] = column.width

    layout.settle = settle
    return layout


def running_layout(run_time: Column, this_host: str) -> TableLayout:
    hosts = partial(cells.hosts, this_host=this_host)
    return _job_layout(
        _owner_column(),
        _date_column("  SUBMITTED", "QDate"),
        run_time,
        Column("HOST(S)", hosts, state=lambda _: "running"),
    )


def held_layout() -> TableLayout:
    since = _date_column("HELD_SINCE", "EnteredCurrentStatus")
    return _with_hold_reason(*_id_columns(), _owner_column(), since, *_hold_code_columns())


def hold_codes_layout() -> TableLayout:
    """The table of -hold-codes, for the ads that `groups.by_hold_code` gives."""
    return _with_hold_reason(
        _owner_column(),
        *_hold_code_columns(),
        count_column("   COUNT", "JobCount", 9),
        Column("OLDEST_JOB_ID", job_ids, -13, FIT),
        _date_column("HELD_SINCE", "EnteredCurrentStatus"),
    )


def idle_layout() -> TableLayout:
    return _job_layout(
        _owner_column(),
        Column("UNIVERSE", shown(cells.universe_name, "JobUniverse"), -9),
        count_column("CPUS", "RequestCpus", 4),
        count_column("MEMORY", "RequestMemory", 6),
        Column("STARTS", lambda ads: spell(str, ads.integers("NumShadowStarts")), 6, FIT),
        value_column("LAST_HOST", reference("LastRemoteHost")),
    )


def grid_layout() -> TableLayout:
    return _job_layout(
        _owner_column(),
        Column("STATUS", cells.grid_statuses, -10, CUT, state=_grid_state),
        Column("GRID->MANAGER    HOST", cells.grid_resources, -27, CUT),
        Column("GRID_JOB_ID", cells.grid_job_ids),
    )


def transfers_layout() -> TableLayout:
    return _job_layout(
        _owner_column(),
        Column("RUNS", formatted("NumJobStarts", "%d"), 4, FIT, absent="?"),
        _status_column(),
        value_column(" INPUT", reference("BytesRecvd")),
        value_column(" OUTPUT", reference("BytesSent")),
        value_column(" RATE", parse("BytesSent + BytesRecvd"), 10, SPILL),
        value_column("MISC", reference("JobUniverse")),
    )


def autocluster_layout() -> TableLayout:
    return TableLayout(
        count_column("   ID", "AutoClusterId", 5),
        count_column("COUNT", "JobCount", 5),
        Column("UNIVERSE", shown(cells.universe_name, "JobUniverse"), -8, FIT),
        count_column("CPUS", "RequestCpus", 4),
        count_column("MEMORY", "RequestMemory", 6),
        count_column("    DISK", "RequestDisk", 8),
        Column("REQUIREMENTS", lambda ads: raw_texts(ads.column("Requirements"))),
    )


def factory_layout() -> TableLayout:
    cluster, _ = _id_columns()
    return TableLayout(
        cluster,
        Column("", lambda ads: [""] * len(ads), -3, prefixed=False),
        _owner_column(),
        _date_column("  SUBMITTED", "QDate"),
        count_column(" LIMIT", "JobMaterializeLimit", 6),
        count_column("PRESNT", "JobsPresent", 6),
        count_column("  RUN ", "JobsRunning", 6),
        count_column("  IDLE", "JobsIdle", 6),
        count_column("  HOLD", "JobsHeld", 6),
        count_column("NEXTID", "JobMaterializeNextProcId", 6),
        Column("MODE", lambda ads: ["Norm"] * len(ads), -4),
        Column("DIGEST", lambda ads: [""] * len(ads)),
        trimmed=True,
    )


def history_layout() -> TableLayout:
    return TableLayout(
        Column(" ID", job_ids, -12),
        _owner_column(),
        _date_column("  SUBMITTED", "QDate"),
        Column("  RUN_TIME", cells.total_times, -12, CUT),
        _status_column(),
        Column("  COMPLETED", shown(units.date, "CompletionDate"), 11),
        Column("CMD", cells.descriptions),
    )


def _job_layout(*columns: Column) -> TableLayout:
    return TableLayout(*_id_columns(), *columns, trimmed=True)


def _id_columns() -> tuple[Column, Column]:
    return (
        Column(" ID", lambda ads: each("{}.".format, ads.integers("ClusterId")), 5, FIT),
        Column("", lambda ads: spell(str, ads.integers("ProcId")), -3, FIT, prefixed=False),
    )


def _owner_column() -> Column:
    return Column("OWNER", cells.owners, -14, CUT, absent="??")


def _date_column(heading: str, name: str) -> Column:
    return Column(heading, shown(units.date, name), 11, absent="??")


def _status_column() -> Column:
    letters = cells.marked_letters if sys.stdout.isatty() else cells.status_letters
    return Column("ST", letters, -2, state=cells.letter_state)


def _hold_code_columns() -> tuple[Column, Column]:
    code = Column("CODE", formatted("HoldReasonCode", "%d"), 4, FIT, absent="?")
    subcode = Column("/SUB", formatted("HoldReasonSubCode", "/%-3d"), 4, FIT, prefixed=False)
    code.state = subcode.state = lambda _: "held"
    return code, subcode


def _with_hold_reason(*columns: Column) -> TableLayout:
    layout = TableLayout(
        *columns, value_column("HOLD_REASON", reference("HoldReason")), trimmed=True
    )
    layout.folds = True
    return layout


def _grid_state(word: str) -> str:
    return _GRID_STATES.get(word.strip(), "held")

"""What the job tables show, each read from a page of ads. These are also PRINTAS functions."""

from __future__ import annotations

from collections.abc import Sequence

from condor_cli.classad.table import AdTable
from condor_cli.display.table import units
from condor_cli.display.table.cells import each, each_row, numbers, strings
from condor_cli.display.table.layout import Texts
from condor_cli.jobs import status
from condor_cli.jobs.arguments import dag_file
from condor_cli.jobs.endings import FAILED, endings

STATUS_LETTERS = dict(enumerate("IRXCH>S", start=1))
STATUS_NAMES = dict(
    enumerate("IDLE RUNNING REMOVED COMPLETED HELD TRANSFERRING_OUTPUT SUSPENDED".split(), start=1)
)
_LETTER_STATES = {
    "I": "idle",
    "H": "held",
    "X": "removed",
    "C": "done",
    "C!": "failed",
    "S": "suspended",
}
UNIVERSE_NAMES = {
    1: "Standard",
    status.VANILLA: "Vanilla",
    status.SCHEDULER: "Scheduler",
    status.GRID: "Grid",
    status.JAVA: "Java",
    status.PARALLEL: "Parallel",
    status.LOCAL: "Local",
    status.VM: "VM",
}


def owners(ads: AdTable) -> Texts:
    return strings(ads, "Owner")


def status_letters(ads: AdTable) -> Texts:
    flags = (numbers(ads, name) for name in ("TransferringInput", "TransferringOutput"))
    queued = numbers(ads, "TransferQueued")
    return each_row(_status_letters, numbers(ads, "JobStatus"), *flags, queued)


def _status_letters(code: int | None, arriving: bool, leaving: bool, queued: bool) -> str | None:
    if code is None:
        return None
    mark = "q" if queued else " "
    if leaving or code == status.TRANSFERRING_OUTPUT:
        return mark + ">"
    return "<" + mark if arriving else STATUS_LETTERS.get(code, "?") + " "


def marked_letters(ads: AdTable) -> Texts:
    """The status letters, with `C!` for a job that completed but failed."""

    def marked(letters: str | None, ending: str) -> str | None:
        return "C!" if letters == "C " and ending == FAILED else letters

    letters = status_letters(ads)
    return each_row(marked, letters, endings(ads)) if "C " in letters else letters


def letter_state(letters: str) -> str:
    return _LETTER_STATES.get(letters.strip(), "running")


def run_times(ads: AdTable, cumulative: bool = False) -> Texts:
    """The current run of a job, or the last run of one that waits; or all its runs together."""

    def run_time(
        code: int, cpu: float | None, now: int, began: int, past: float | None
    ) -> str | None:
        if cpu is None:
            return None
        current = now - began if began and code in status.ACTIVE else 0
        if past and (cumulative or code in (status.IDLE, status.HELD)):
            return units.duration(current + past)
        return units.duration(current)

    return each_row(
        run_time,
        ads.integers("JobStatus"),
        numbers(ads, "RemoteUserCpu"),
        ads.integers("ServerTime"),
        ads.integers("ShadowBday"),
        numbers(ads, "RemoteWallClockTime" if cumulative else "LastRemoteWallClockTime"),
    )


def total_times(ads: AdTable) -> Texts:
    return each_row(
        lambda wall, cpu: units.duration(cpu or 0 if wall is None else wall),
        numbers(ads, "RemoteWallClockTime"),
        numbers(ads, "RemoteUserCpu"),
    )


def megabytes(ads: AdTable) -> Sequence[float | None]:
    return each_row(
        lambda used, image: (image and image / 1024) if used is None else used,
        numbers(ads, "MemoryUsage"),
        numbers(ads, "ImageSize"),
    )


def descriptions(ads: AdTable, whole_path: bool = False) -> Texts:
    """A job's own description, or else its program and arguments."""
    programs = strings(ads, "Cmd")
    if not whole_path:
        programs = each(lambda path: path and path.rpartition("/")[2], programs)
    names = ("MATCH_EXP_JobDescription", "JobDescription", "Arguments", "Args")
    rows = zip(programs, *(strings(ads, name) for name in names), strict=True)
    texts: list[str | None] = []
    for program, matched, own, new, old in rows:
        if matched or own:
            texts.append(f"({matched or own})")
        elif program and (new or old):
            texts.append(f"{program} {new or old}")
        else:
            texts.append(program)
    return texts


def dag_files(ads: AdTable) -> list[str]:
    """The file of each job that is a DAG, and "" for the others."""
    universes = enumerate(ads.column("JobUniverse"))
    return [dag_file(ads.ad(row)) if code == status.SCHEDULER else "" for row, code in universes]


def short_descriptions(ads: AdTable) -> Texts:
    """Descriptions for a terminal, where a DAG is shown by its file and not by its options."""
    pairs = zip(dag_files(ads), descriptions(ads), strict=True)
    return [f"DAG {file}" if file else usual for file, usual in pairs]


def hosts(ads: AdTable, this_host: str = "") -> Texts:
    def host(universe: int, resource: str | None, slot: str | None) -> str | None:
        if universe in (status.SCHEDULER, status.LOCAL):
            return this_host
        return resource if universe == status.GRID else slot

    resources, slots = strings(ads, "GridResource"), strings(ads, "RemoteHost")
    return each_row(host, ads.integers("JobUniverse"), resources, slots)


def universe_name(code: float | None) -> str:
    return UNIVERSE_NAMES.get(int(code or 0), "Unknown")


def grid_statuses(ads: AdTable) -> Texts:
    return each(
        lambda value: value if isinstance(value, str) else STATUS_NAMES.get(value),
        ads.values("GridJobStatus"),
    )


def grid_resources(ads: AdTable) -> Texts:
    return each(lambda text: text and _grid_resource(text), strings(ads, "GridResource"))


def _grid_resource(resource: str) -> str:
    kind, _, rest = resource.partition(" ")
    address, _, manager = rest.partition(" ")
    host = address.rpartition("://")[2].partition("/")[0].partition(":")[0]
    return f"{kind}->{manager.replace(' ', '/') or '[?]'} {host}"


def grid_job_ids(ads: AdTable) -> Texts:
    return each(lambda text: text and _grid_job_id(text), strings(ads, "GridJobId"))


def _grid_job_id(text: str) -> str:
    word = text.rpartition(" ")[2].rpartition("://")[2]
    return word[max(word.find("/"), 0) :]


def cpu_shares(ads: AdTable) -> Sequence[float | None]:
    """CPU time, as a percentage of the time that was not lost to evictions."""
    return each_row(
        lambda cpu, kept: min(100 * cpu / kept, 100) if cpu is not None and kept > 0 else None,
        numbers(ads, "RemoteUserCpu"),
        ads.integers("CommittedTime"),
    )

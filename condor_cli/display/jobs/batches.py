"""condor_q's default table: one line for each DAG, named batch or cluster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, count
from operator import attrgetter, ne

from condor_cli.classad.ad import Ad
from condor_cli.classad.table import AdGroup, AdTable, pick
from condor_cli.display.table import units
from condor_cli.display.table.cells import each, numbers, strings
from condor_cli.display.table.layout import CUT, FIT, Column, TableLayout, shown
from condor_cli.display.table.rows import write_rows
from condor_cli.jobs import status
from condor_cli.text import encode
from condor_cli.tuples import NamedTuple

_OTHER_COLUMNS_WIDTH = 52
_NARROWEST_NAME = 10


class _Stretch(NamedTuple):
    """Consecutive jobs of one cluster, and the first one's attributes."""

    cluster: int
    statuses: Sequence[int]
    first_proc: int
    last_proc: int
    name: str | None
    owner: str | None
    node: str | None
    submitted: float | None
    universe: int
    manager: int
    procs: int
    next_proc: int
    nodes: int
    nodes_done: int


_COUNTS = "JobUniverse DAGManJobId TotalSubmitProcs JobMaterializeNextProcId".split()
_DAG_COUNTS = ("DAG_NodesTotal", "DAG_NodesDone")


class _Batch:
    """The jobs of one line.

    `clusters` holds, for those whose jobs count towards the total, how many were ever queued.
    """

    __slots__ = "clusters done first held idle last name owner running submitted total".split()

    def __init__(self, stretch: _Stretch) -> None:
        self.owner = stretch.owner or ""
        self.name = stretch.name or _stand_in_name(stretch)
        self.submitted = stretch.submitted
        self.done = self.running = self.idle = self.held = self.total = 0
        self.first = self.last = (0, 0)
        self.clusters: dict[int, int] = {}

    def add(self, stretch: _Stretch) -> None:
        if stretch.universe == status.SCHEDULER:
            self.total += stretch.nodes or (0 if stretch.manager else stretch.procs)
            self.done += stretch.nodes_done
            return
        jobs_in = stretch.statuses.count
        self.running += jobs_in(status.RUNNING) + jobs_in(status.TRANSFERRING_OUTPUT)
        self.idle += jobs_in(status.IDLE) + jobs_in(status.SUSPENDED)
        self.held += jobs_in(status.HELD)
        if not self.first[0]:
            self.first = (stretch.cluster, stretch.first_proc)
        self.last = (stretch.cluster, stretch.last_proc)
        if not stretch.manager and stretch.cluster not in self.clusters:
            self.total += stretch.procs
            self.clusters[stretch.cluster] = stretch.next_proc or stretch.procs

    def ids(self) -> str:
        (cluster, proc), (last_cluster, last_proc) = self.first, self.last
        if cluster != last_cluster:
            return f"{cluster}.{proc} ... {last_cluster}.{last_proc}"
        return f"{cluster}.{proc}" if proc == last_proc else f"{cluster}.{proc}-{last_proc}"


def write_batches(
    pages: Iterable[AdTable],
    *,
    unqueued: Mapping[int, int] | None,
    always_hold: bool = False,
    line_width: int = 0,
    name_room: int = 0,
    screen_width: int = 0,
) -> None:
    """Print a line for each batch.

    `unqueued` counts each cluster's jobs that are yet to come; its other absent jobs are done. It
    is None if the pages may lack jobs that are still queued. Names are cut so that a line has about
    `name_room` characters, by HTCondor's reckoning, or at most `screen_width`, if given.
    """
    batches = _gather(pages, unqueued)
    columns = {
        name: list(map(attrgetter(name), batches))
        for name in ("owner", "name", "submitted", "done", "running", "idle", "held", "total")
    }
    columns["ids"] = [batch.ids() for batch in batches]
    table = AdTable([AdGroup(Ad(), len(batches), columns)])
    write_rows(_layout(table, name_room, screen_width, always_hold), [table], line_width)


def _gather(pages: Iterable[AdTable], unqueued: Mapping[int, int] | None) -> list[_Batch]:
    batches: dict[object, _Batch] = {}
    dags: dict[int, _Batch] = {}
    present: dict[int, int] = {}
    batch = None
    for page in pages:
        for stretch in _stretches(page):
            is_manager = stretch.universe == status.SCHEDULER
            # A cluster that goes on from the last page stays in the batch of its first job.
            batch = batch if stretch.cluster in present else dags.get(stretch.manager)
            if batch is None:
                is_named = stretch.name and not (is_manager or stretch.manager)
                key = (stretch.owner, stretch.name) if is_named else stretch.cluster
                batch = batches.get(key) or batches.setdefault(key, _Batch(stretch))
            if is_manager:
                dags[stretch.cluster] = batch
            batch.add(stretch)
            present[stretch.cluster] = present.get(stretch.cluster, 0) + len(stretch.statuses)
    if unqueued is not None:
        for batch in batches.values():
            for cluster, size in batch.clusters.items():
                if size > present[cluster]:
                    batch.done += max(size - present[cluster] - unqueued.get(cluster, 0), 0)
    return list(batches.values())


def _stretches(page: AdTable) -> Iterator[_Stretch]:
    clusters = page.integers("ClusterId")
    statuses, procs = page.integers("JobStatus"), page.integers("ProcId")
    starts = list(compress(count(), map(ne, clusters, [None, *clusters])))
    stops = [*starts, len(page)][1:]
    heads = page if len(starts) == len(page) else page.take(starts)
    stretches = zip(
        pick(clusters, starts),
        map(statuses.__getitem__, map(slice, starts, stops)),
        pick(procs, starts),
        [procs[stop - 1] for stop in stops],
        strings(heads, "JobBatchName"),
        strings(heads, "Owner"),
        strings(heads, "DAGNodeName"),
        numbers(heads, "QDate"),
        *(heads.integers(name) for name in (*_COUNTS, *_DAG_COUNTS)),
        strict=True,
    )
    return map(_Stretch._make, stretches)


def _stand_in_name(stretch: _Stretch) -> str:
    if stretch.universe == status.SCHEDULER:
        return f"DAG: {stretch.cluster}"
    return f"NODE: {stretch.node}" if stretch.manager and stretch.node else f"ID: {stretch.cluster}"


def _layout(table: AdTable, name_room: int, screen_width: int, always_hold: bool) -> TableLayout:
    @cache
    def longest(name: str) -> int:
        texts = list(filter(None, strings(table, name)))
        return max(map(len, texts if "".join(texts).isascii() else map(encode, texts)), default=0)

    # HTCondor's own widths, which are uneven: short owners get more room than longer ones.
    owner_width = longest("owner") if longest("owner") > 4 else 8 if table else 5
    name_width = max(longest("name"), _NARROWEST_NAME) if table else 12
    if name_room:
        room = name_room - _OTHER_COLUMNS_WIDTH - longest("owner") - longest("ids")
        name_width = min(name_width, max(room, _NARROWEST_NAME))
    columns = [
        Column("OWNER", lambda ads: ads.values("owner"), -owner_width),
        Column("BATCH_NAME", lambda ads: ads.values("name"), -name_width, CUT),
        Column("   SUBMITTED", shown(units.date, "submitted"), 12),
        _count_column("  DONE", "done"),
        _count_column("  RUN", "running"),
        _count_column("  IDLE", "idle"),
        _count_column("  HOLD", "held"),
        _count_column(" TOTAL", "total"),
        Column("JOB_IDS", lambda ads: ads.values("ids")),
    ]
    if table and not always_hold and not any(table.values("held")):
        del columns[6]
    if screen_width:
        taken = sum(column.width + 1 for column in columns[:-1]) - name_width
        room = screen_width - taken - max(longest("ids"), len("JOB_IDS"))
        columns[1].width = min(name_width, max(room, _NARROWEST_NAME))
    return TableLayout(*columns, trimmed=True)


def _count_column(heading: str, name: str) -> Column:
    def read(ads: AdTable) -> Sequence[str]:
        return each(lambda count: str(count or "_"), ads.values(name))

    return Column(heading, read, 6, FIT, state=lambda text: None if "_" in text else name)

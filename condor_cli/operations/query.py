"""Choosing and counting queued jobs, as condor_q does."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator

from condor_cli.classad.table import AdTable
from condor_cli.jobs.descendants import descendants
from condor_cli.jobs.ids import job_id
from condor_cli.jobs.selection import EVERY, Selection
from condor_cli.jobs.status import SCHEDULER
from condor_cli.operations.paging import with_server_time
from condor_cli.pool.pool import Pool
from condor_cli.store.factories import read_factories
from condor_cli.store.tallies import read_tallies


def query(
    source: Pool | AdTable,
    selection: Selection = EVERY,
    *,
    only_mine: bool = False,
    with_dag_jobs: bool = False,
) -> Iterator[AdTable]:
    """The selected jobs of a pool's queue in id order, a page at a time; or those of a table.

    `only_mine` leaves out other owners' queued jobs, if the pool `hides_other_owners`.
    `with_dag_jobs` adds the jobs, at any depth, of the DAGs that the selection names.
    """
    if with_dag_jobs:
        clusters = _clusters_of_named_dags(source, selection)
        selection = selection._replace(clusters=(*selection.clusters, *clusters))
    if isinstance(source, AdTable):
        yield selection.filter(source)
        return
    now = int(time.time())
    # Constraints come last, because they may refer to ServerTime.
    constraints = Selection(constraints=selection.constraints)
    for jobs in source.jobs(selection._replace(constraints=())):
        page = constraints.filter(with_server_time(jobs, now))
        has_others = only_mine and page.column("Owner").count(source.owner) != len(page)
        if has_others and hides_other_owners(source):
            page = Selection(owners=(source.owner,)).filter(page)
        if page:
            yield page


def batch_names(pool: Pool, selection: Selection) -> set[str]:
    """Those of the selection's `owners` that name a batch in the queue."""
    names = set(selection.owners) - {pool.owner}
    pages = pool.jobs() if names else ()
    return {name for page in pages for name in names if name in page.values("JobBatchName")}


def hides_other_owners(pool: Pool) -> bool:
    """Whether a user who names no job and no owner is shown only their own jobs."""
    is_superuser = pool.owner in pool.config.words("QUEUE_SUPER_USERS")
    return pool.config.flag("CONDOR_Q_ONLY_MY_JOBS") and not is_superuser


def count_by_status(pool: Pool) -> tuple[Counter[int], Counter[int]]:
    """The user's queued jobs and everyone's, without scheduler-universe jobs such as DAGs."""
    mine: Counter[int] = Counter()
    everyone: Counter[int] = Counter()
    for owner, universe, status, jobs in read_tallies(pool.database):
        if universe != SCHEDULER:
            everyone[status] += jobs
            mine[status] += jobs if owner == pool.owner else 0
    return mine, everyone


def count_unmaterialized(pool: Pool) -> dict[int, int]:
    """How many jobs each max_materialize or max_idle cluster has yet to queue."""
    return {factory.cluster: len(factory.procs) for factory in read_factories(pool.database)}


def _clusters_of_named_dags(source: Pool | AdTable, selection: Selection) -> set[int]:
    named = (*selection.jobs, *(job_id(cluster, 0) for cluster in selection.clusters))
    if not named:
        return set()
    universes = _by_cluster(query(source, Selection(named)), "JobUniverse")
    dags = {cluster for cluster, universe in universes.items() if universe == SCHEDULER}
    if not dags:
        return set()
    return descendants(dags, _by_cluster(query(source), "DAGManJobId").items())


def _by_cluster(pages: Iterable[AdTable], name: str) -> dict[int, int]:
    """An integer attribute of each cluster that has it."""
    return {
        cluster: value
        for page in pages
        for cluster, value in zip(page.values("ClusterId"), page.values(name), strict=True)
        if isinstance(cluster, int) and isinstance(value, int)
    }

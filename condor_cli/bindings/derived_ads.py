"""The ads other than jobs that a query's options ask for: totals, clusters and job sets."""

from collections import Counter
from collections.abc import Iterable

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Term
from condor_cli.classad.table import AdTable
from condor_cli.display.jobs.totals import summary_attributes
from condor_cli.jobs.status import SCHEDULER
from condor_cli.operations.job_sets import members_of, queued_sets
from condor_cli.operations.query import query
from condor_cli.pool.pool import Pool


def summary_ad(pool: Pool, pages: Iterable[AdTable]) -> AdTable:
    totals = _counts(pages, "") | _counts(query(pool), "Allusers")
    return AdTable.of([Ad({"MyType": "Summary", "ErrorCode": 0, **totals})])


def cluster_ads(pool: Pool) -> AdTable:
    """Each is the ad of the cluster's first queued job, without its ProcId."""
    ads: dict[object, Ad] = {}
    for page in query(pool):
        for row, cluster in enumerate(page.column("ClusterId")):
            if cluster not in ads:
                ads[cluster] = page.ad(row)
                ads[cluster].discard("ProcId")
    return AdTable.of(ads.values())


def job_set_ads(pool: Pool) -> AdTable:
    """A set's counts take in the jobs that have left the queue."""
    ads = []
    for (owner, name), number in queued_sets(pool).items():
        counts = _counts(pool.jobs_and_history(members_of(number)), "Num")
        identity: dict[str, Term] = {"JobSetId": number, "JobSetName": name, "Owner": owner}
        ads.append(Ad({"MyType": "JobSet", **identity, **counts}))
    return AdTable.of(ads)


def _counts(pages: Iterable[AdTable], prefix: str) -> dict[str, int]:
    """Scheduler-universe jobs are counted apart."""
    counts: dict[str, Counter[int]] = {prefix: Counter(), f"{prefix}Scheduler": Counter()}
    for page in pages:
        for universe, status in zip(
            page.integers("JobUniverse"), page.integers("JobStatus"), strict=True
        ):
            counts[f"{prefix}Scheduler" if universe == SCHEDULER else prefix][status] += 1
    return {name: n for key in counts for name, n in summary_attributes(counts[key], key).items()}

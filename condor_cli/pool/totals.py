"""How many jobs the queue holds."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from condor_cli.jobs.status import SCHEDULER

if TYPE_CHECKING:
    from condor_cli.pool.pool import Pool


def count_by_owner(pool: Pool) -> Counter[tuple[str, int]]:
    """By owner and status, without scheduler-universe jobs such as DAGs."""
    counts: Counter[tuple[str, int]] = Counter()
    names = ("Owner", "JobStatus", "JobUniverse")
    for jobs in pool.jobs():
        for rows in jobs.classify(names):
            owner, status, universe = (jobs.column(name)[rows[0]] for name in names)
            if universe != SCHEDULER and isinstance(status, int):
                counts[str(owner), status] += len(rows)
    return counts

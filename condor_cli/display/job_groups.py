"""One ad for many jobs: for each hold code, and for each cluster that is queued bit by bit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from condor_cli.classad.ad import Ad
from condor_cli.classad.table import AdTable
from condor_cli.display.cells import integers
from condor_cli.jobs import status

_COUNTED = {
    "JobsIdle": (status.IDLE,),
    "JobsRunning": status.ACTIVE,
    "JobsHeld": (status.HELD,),
}


def by_hold_code(pages: Iterable[AdTable]) -> AdTable:
    """The first job with each code and subcode, with the JobCount of all such jobs."""
    firsts: dict[tuple[int, int], Ad] = {}
    counts: Counter[tuple[int, int]] = Counter()
    for page in pages:
        parts = integers(page, "HoldReasonCode"), integers(page, "HoldReasonSubCode")
        codes = list(zip(*parts, strict=True))
        counts.update(codes)
        for code in set(codes) - firsts.keys():
            firsts[code] = page.ad(codes.index(code))
    for code, ad in firsts.items():
        ad["JobCount"] = counts[code]
    return AdTable.of(firsts[code] for code in sorted(firsts))


def factories(pages: Iterable[AdTable], unqueued: Mapping[int, int]) -> AdTable:
    """An ad for each max_materialize or max_idle cluster, which counts its queued jobs."""
    ads: dict[int, Ad] = {}
    counts: Counter[tuple[int, int]] = Counter()
    for page in pages:
        clusters = integers(page, "ClusterId")
        counts.update(zip(clusters, integers(page, "JobStatus"), strict=True))
        limits = integers(page, "JobMaterializeLimit"), integers(page, "JobMaterializeMaxIdle")
        for row, (cluster, *limit) in enumerate(zip(clusters, *limits, strict=True)):
            if any(limit) and cluster not in ads:
                ads[cluster] = page.ad(row)
    for cluster, ad in ads.items():
        ad.discard("ProcId")
        ad["JobMaterializeNextProcId"] = ad.integer("TotalSubmitProcs") - unqueued.get(cluster, 0)
        ad["JobsPresent"] = sum(counts[cluster, code] for code in range(1, status.SUSPENDED + 1))
        for name, codes in _COUNTED.items():
            ad[name] = sum(counts[cluster, code] for code in codes)
    return AdTable.of(ads.values())

"""One ad for many jobs: a hold code's, an autocluster's, or a cluster's that queues bit by bit."""

from collections import Counter
from collections.abc import Iterable, Mapping

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import unparse
from condor_cli.classad.table import AdTable, common_names
from condor_cli.display.table.autoformat import job_ids
from condor_cli.jobs import status

_MATCHED_BY = "Requirements Rank RequestCpus RequestMemory RequestDisk JobUniverse".split()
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
        parts = page.integers("HoldReasonCode"), page.integers("HoldReasonSubCode")
        codes = list(zip(*parts, strict=True))
        counts.update(codes)
        for code in set(codes) - firsts.keys():
            firsts[code] = page.ad(codes.index(code))
    for code, ad in firsts.items():
        ad["JobCount"] = counts[code]
    return AdTable.of(firsts[code] for code in sorted(firsts))


def autoclusters(pages: Iterable[AdTable]) -> AdTable:
    """For each set of jobs that ask the same of a slot, what they ask, and their number and ids."""
    ads: dict[frozenset[tuple[str, str]], Ad] = {}
    for page in pages:
        keys, ids = page.dependencies(_MATCHED_BY), job_ids(page)
        classes = page.classify(keys)
        firsts = _narrowed(page, keys, [rows[0] for rows in classes])
        for rows, asked in zip(classes, firsts, strict=True):
            kind = frozenset((key, unparse(term)) for key, term in asked.terms.items())
            asked["AutoClusterId"] = len(ads) + 1
            ad = ads.setdefault(kind, asked)
            ad["JobCount"] = count = ad.integer("JobCount") + len(rows)
            first, last = ad.text("JobIds", ids[rows[0]]).split()[0], ids[rows[-1]]
            gap = " " if count == 2 else " ... "
            ad["JobIds"] = first if count == 1 else first + gap + last
    return AdTable.of(ads.values())


def _narrowed(page: AdTable, keys: set[str], rows: list[int]) -> list[Ad]:
    """The ads of these rows, with only these attributes."""

    def wanted(names: Mapping[str, str]) -> dict[str, str]:
        return {key: name for key, name in names.items() if key in keys}

    if names := common_names(map(wanted, page.spellings())):
        columns = {name: page.column(key) for key, name in names.items()}
        return [Ad({name: cells[row] for name, cells in columns.items()}) for row in rows]
    return [Ad({name: ad[name] for name in wanted(ad.names).values()}) for ad in map(page.ad, rows)]


def factories(pages: Iterable[AdTable], unqueued: Mapping[int, int]) -> AdTable:
    """An ad for each max_materialize or max_idle cluster, which counts its queued jobs."""
    ads: dict[int, Ad] = {}
    counts: Counter[tuple[int, int]] = Counter()
    for page in pages:
        clusters = page.integers("ClusterId")
        counts.update(zip(clusters, page.integers("JobStatus"), strict=True))
        limits = page.integers("JobMaterializeLimit"), page.integers("JobMaterializeMaxIdle")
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

"""Querying the pool's collector, adding ads to it, and withdrawing them."""

from __future__ import annotations

from collections.abc import Sequence

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import Term
from condor_cli.classad.table import AdTable
from condor_cli.matchmaking.slot_ads import ADDRESS
from condor_cli.pool import wakeup
from condor_cli.pool.collector import GENERIC, MACHINE, collector_ads, of_type
from condor_cli.pool.pool import Pool
from condor_cli.store.machines import (
    advertised_table,
    delete_advertised,
    read_named,
    write_advertised,
)

_FOR_EVER = 2**40
_KIND_OF_DAEMON = {
    "STARTD": MACHINE,
    "SCHEDD": "scheduler",
    "MASTER": "daemonmaster",
    "CKPT_SRVR": "ckptserver",
    "SUBMITTOR": "submitter",
    **{w: w.lower() for w in "COLLECTOR LICENSE STORAGE NEGOTIATOR HAD GRID ACCOUNTING".split()},
}
# The kind of ad that each of the collector's commands is about.
COMMANDS = {
    **{f"UPDATE_{daemon}_AD": kind for daemon, kind in _KIND_OF_DAEMON.items()},
    **{f"INVALIDATE_{daemon}_ADS": kind for daemon, kind in _KIND_OF_DAEMON.items()},
    "UPDATE_AD_GENERIC": GENERIC,
    "INVALIDATE_ADS_GENERIC": GENERIC,
    "UPDATE_STARTD_AD_WITH_ACK": MACHINE,
    "UPDATE_OWN_SUBMITTOR_AD": "submitter",
    "MERGE_STARTD_AD": MACHINE,
}


def query_collector(
    source: Pool | AdTable,
    my_type: str | None = None,
    names: Sequence[str] = (),
    constraints: Sequence[Term] = (),
) -> AdTable:
    """A pool's ads of one MyType or of all, or a table's ads, that meet every constraint.

    With `names`, only the ads whose Name or Machine is one of them. A host may be named without
    its domain, and this one as localhost.
    """
    ads = source if isinstance(source, AdTable) else collector_ads(source, my_type)
    if names:
        this_host = source.config.hostname if isinstance(source, Pool) else "localhost"
        ads = _named(ads, names, this_host)
    for constraint in constraints:
        ads = ads.where(constraint)
    return ads


def _named(ads: AdTable, names: Sequence[str], this_host: str) -> AdTable:
    wanted = {name.lower() for name in names}
    local = [name for name in wanted if name.rpartition("@")[2] == "localhost"]
    wanted.update(name.removesuffix("localhost") + this_host.lower() for name in local)

    def is_wanted(name: str) -> bool:
        slot, at, host = name.lower().rpartition("@")
        return not wanted.isdisjoint((slot + at + host, slot + at + host.partition(".")[0]))

    pairs = zip(ads.texts("Name"), ads.texts("Machine"), strict=True)
    return ads.keep([is_wanted(name) or is_wanted(machine) for name, machine in pairs])


def obey(pool: Pool, command: str, kind: str, ads: Sequence[Ad]) -> None:
    """Carry out a command that updates, merges or invalidates. An update needs the ad's Name."""
    if command.startswith("INVALIDATE"):
        invalidate(pool, kind, ads)
    else:
        named = [ad for ad in ads if ad.text("Name")]
        advertise(pool, kind, named, merge=command.startswith("MERGE"))


def advertise(pool: Pool, kind: str, ads: Sequence[Ad], *, merge: bool = False) -> None:
    """Replace each ad of the same name, or with `merge` add to it, if there is one."""
    lifetime = pool.config.integer("CLASSAD_LIFETIME")
    with pool.transaction() as txn:
        if merge:
            known = read_named(pool.database, txn.now, kind, [ad.text("Name") for ad in ads])
            ads = [_merged(known[ad.text("Name")], ad) for ad in ads if ad.text("Name") in known]
        timed = []
        for ad in ads:
            # A saved ad keeps its own times, which its other times are measured against.
            ad["LastHeardFrom"] = ad.get("LastHeardFrom", txn.now)
            ad["MyAddress"] = ad.get("MyAddress", ADDRESS)
            timed.append((ad, txn.now + min(ad.integer("ClassAdLifetime", lifetime), _FOR_EVER)))
        write_advertised(pool.database, kind, timed, txn.now)
    # A runner stays for as long as grid jobs wait for a site, so none needs to be started.
    wakeup.send(pool.folder, wakeup.WAKE)


def _merged(old: Ad, new: Ad) -> Ad:
    old.discard("LastHeardFrom")
    old.update(new)
    return old


def invalidate(pool: Pool, kind: str, queries: Sequence[Ad]) -> None:
    """Withdraw each advertised ad that one of the queries selects."""
    by_target_type: dict[str, list[Ad]] = {}
    for query in queries:
        by_target_type.setdefault(query.text("TargetType").lower(), []).append(query)
    with pool.transaction() as txn:
        sent = advertised_table(pool.database, txn.now, kind)
        names: set[str] = set()
        for wanted, alike in by_target_type.items():
            is_narrowed = kind == GENERIC and wanted not in ("", "any", GENERIC)
            names |= _selected(alike, of_type(sent, wanted) if is_narrowed else sent, txn.now)
        delete_advertised(pool.database, kind, names)
    wakeup.send(pool.folder, wakeup.WAKE)


def _selected(queries: Sequence[Ad], ads: AdTable, now: int) -> set[str]:
    """A query's Name picks one ad. Without one, its Requirements is evaluated inside each ad."""
    asked = {query.text("Name") for query in queries if "Name" in query}
    names = asked.intersection(map(str, ads.values("Name")))
    for query in queries:
        if "Name" not in query:
            names.update(map(str, ads.where(query.get("Requirements"), now=now).values("Name")))
    return names

"""The claims on slots (in the table `leases`), and the ads that condor_advertise has sent."""

from collections.abc import Iterable, Mapping, Sequence

from condor_cli.classad.ad import Ad
from condor_cli.classad.table import AdTable
from condor_cli.jobs.ids import JobId
from condor_cli.matchmaking.machine import SlotClaim
from condor_cli.store.blocks import (
    ADVERTISED,
    BLOCK_BITS,
    FEWEST_RECORDS,
    block_numbers,
    block_span,
    delete_blocks,
    gather,
    keeping_blocks,
    read_whole_blocks,
    write_block,
)
from condor_cli.store.database import LISTED, Database
from condor_cli.store.records import Shapes, StoredAd, from_json, to_json
from condor_cli.tuples import NamedTuple

_CURRENT = "expires >= ? AND kind = coalesce(?, kind)"


class Advertised(NamedTuple):
    """`last_cycle` is when a cycle last gave the ad a grid job."""

    kind: str
    name: str
    ad: Ad
    expires: int
    last_cycle: int | None
    last_cycle_matches: int
    total_matches: int

    @property
    def shown(self) -> Ad:
        """The ad as queries and matches see it."""
        return _with_matches(self.ad, self.last_cycle_matches, self.total_matches)


def read_slot_claims(database: Database) -> list[SlotClaim]:
    rows = database.rows("SELECT fields FROM leases ORDER BY job")
    return [SlotClaim(*from_json(database, fields)) for (fields,) in rows]


def write_slot_claim(database: Database, claim: SlotClaim) -> None:
    database.execute("REPLACE INTO leases VALUES (?, ?)", (claim.job, to_json(claim)))


def delete_slot_claim(database: Database, job: JobId) -> None:
    database.execute("DELETE FROM leases WHERE job = ?", (job,))


def read_advertised(database: Database, now: int, kind: str | None = None) -> list[Advertised]:
    return _read(database, _CURRENT, (now, kind))


def read_named(database: Database, now: int, kind: str, names: Iterable[str]) -> dict[str, Ad]:
    condition = f"expires >= ? AND kind = ? AND name IN {LISTED}"
    found = _read(database, condition, (now, kind, to_json(list(map(to_json, names)))))
    return {each.name: each.ad for each in found}


def advertised_table(database: Database, now: int, kind: str | None = None) -> AdTable:
    """The ads as queries see them."""
    with database.reading():
        listed = database.scalar(
            "SELECT json_group_array(id) FROM advertised INDEXED BY advertised_by_expiry"
            f" WHERE {_CURRENT}",
            (now, kind),
        )
        ids = sorted(from_json(database, listed))
        blocks = read_whole_blocks(database, ADVERTISED) if len(ids) >= FEWEST_RECORDS else []
        return gather(blocks, ids, lambda absent: AdTable.of(_as_shown(database, absent)))


def write_advertised(
    database: Database, kind: str, ads: Iterable[tuple[Ad, int]], now: int
) -> None:
    """Store each ad until its time of expiry. One that replaces another keeps its matches."""
    shapes = Shapes(database)
    database.execute("DELETE FROM advertised WHERE expires < ?", (now,))
    written = {}
    rows = []
    for ad, expires in ads:
        name, shape = to_json(ad.text("Name")), shapes.intern(ad.names.values())
        written[kind, name] = ad
        rows.append((kind, name, expires, shape.id, to_json(list(ad.terms.values()))))
    database.executemany(
        "INSERT INTO advertised (kind, name, expires, shape, cells) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (kind, name) DO UPDATE"
        " SET expires = excluded.expires, shape = excluded.shape, cells = excluded.cells",
        rows,
    )
    _write_blocks(database, written)
    _count_update(database)


def _read(database: Database, condition: str, parameters: Sequence[object]) -> list[Advertised]:
    shapes = Shapes(database)
    found = []
    for kind, name, shape, cells, *rest in database.rows(
        "SELECT kind, name, shape, cells, expires, last_cycle, last_cycle_matches, total_matches"
        f" FROM advertised WHERE {condition} ORDER BY id",
        parameters,
    ):
        ad = Ad()
        StoredAd(shapes.load(shape), from_json(database, cells)).write_into(ad)
        found.append(Advertised(kind, from_json(database, name), ad, *rest))
    return found


def _as_shown(database: Database, ids: Sequence[int]) -> list[Ad]:
    return [each.shown for each in _read(database, f"id IN {LISTED}", (to_json(ids),))]


def _with_matches(ad: Ad, in_last_cycle: int, in_all: int) -> Ad:
    if in_all or "CurMatches" in ad:
        ad = ad.copy()
        ad.update({"LastCycleMatches": in_last_cycle, "TotalMatches": in_all})
    return ad


def _write_blocks(database: Database, written: Mapping[tuple[str, str], Ad]) -> None:
    """Those that are missing, and none for a few ads. Ads just `written` are not read back."""
    filled = database.rows(
        f"SELECT id >> {BLOCK_BITS} FROM advertised GROUP BY 1 HAVING count(*) >= {FEWEST_RECORDS}"
    )
    wanted, stored = {number for (number,) in filled}, block_numbers(database, ADVERTISED)
    delete_blocks(database, ADVERTISED, stored - wanted)
    for number in wanted - stored:
        rows = database.rows(
            "SELECT id, kind, name, last_cycle_matches, total_matches FROM advertised"
            " WHERE id BETWEEN ? AND ? ORDER BY id",
            block_span(number),
        )
        ads = {
            row: _with_matches(written[kind, name], *matches)
            for row, kind, name, *matches in rows
            if (kind, name) in written
        }
        older = [row[0] for row in rows if row[0] not in ads]
        ads.update(zip(older, _as_shown(database, older), strict=True))
        write_block(database, ADVERTISED, number, list(ads), AdTable.of(ads.values()))


def delete_advertised(database: Database, kind: str, names: Iterable[str]) -> None:
    rows = ((kind, to_json(name)) for name in names)
    with keeping_blocks(database, ADVERTISED):
        database.executemany("DELETE FROM advertised WHERE kind = ? AND name = ?", rows)
    _write_blocks(database, {})
    _count_update(database)


def record_cycle(database: Database, site: Advertised) -> None:
    database.execute(
        "UPDATE advertised SET last_cycle = ?, last_cycle_matches = ?, total_matches = ?"
        " WHERE kind = ? AND name = ?",
        (*site[-3:], site.kind, to_json(site.name)),
    )


def end_rests(database: Database) -> None:
    """Make every site ready for a cycle."""
    if database.execute("UPDATE advertised SET last_cycle = NULL WHERE last_cycle").rowcount:
        _count_update(database)


def collector_updates(database: Database) -> int:
    """A number that changes whenever the advertised ads do."""
    return int(database.scalar("SELECT updates FROM collector"))


def _count_update(database: Database) -> None:
    database.execute("UPDATE collector SET updates = updates + 1")

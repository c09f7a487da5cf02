"""Slots that are known only by their ads. There may be thousands, so they are read by column."""

from functools import cached_property

from condor_cli.classad.ad import MISSING, Ad, Cell
from condor_cli.classad.amended import Amended
from condor_cli.classad.expr import Expr, Term
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable, pick
from condor_cli.matchmaking.analysis.clauses import is_record
from condor_cli.matchmaking.slot_ads import listing
from condor_cli.tuples import NamedTuple

_PARTITIONABLE = Expr("PartitionableSlot")
OWN_REQUIREMENTS = Expr("MY.Requirements")
_TOTAL = "totalslot"


class Verdicts(NamedTuple):
    """The rows of the slots that a job does not reject."""

    available: set[int]
    busy: set[int]
    refusing: set[int]


class AdvertisedSlots:
    """The slots as they are `current`ly, and as they would be when `empty` of jobs."""

    def __init__(self, ads: AdTable, now: int) -> None:
        self.current = ads
        self._now = now

    def __len__(self) -> int:
        return len(self.current)

    @cached_property
    def empty(self) -> AdTable:
        rows = self.current.matching(_PARTITIONABLE)
        return Amended(self.current, _whole_resources(self.current, rows)) if rows else self.current

    def meeting(self, term: Term, job: Ad) -> tuple[list[int], list[int]]:
        """The rows that meet a condition of the job's now, and those that would when empty."""
        rows = self.current.matching(term, now=self._now, my=job)
        if self.empty is self.current:
            return rows, rows
        return rows, self.empty.matching(term, now=self._now, my=job)

    def verdicts(self, job: Ad) -> Verdicts:
        wanted_now, wanted_when_empty = self.meeting(job.get("Requirements"), job)
        claimed = self._claimed.intersection(wanted_when_empty)
        available = self._accepting(job, self.current, set(wanted_now) - claimed)
        others = set(wanted_when_empty) - available
        busy = self._accepting(job, self.empty, others)
        return Verdicts(available, busy, others - busy)

    @cached_property
    def _claimed(self) -> set[int]:
        return {row for row, state in enumerate(self.current.values("State")) if state == "Claimed"}

    def _accepting(self, job: Ad, slots: AdTable, among: set[int]) -> set[int]:
        rows = sorted(among)
        return set(pick(rows, Stack([slots], rows).matching(OWN_REQUIREMENTS, job, self._now)))


def _whole_resources(slots: AdTable, partitionable: list[int]) -> dict[str, list[Cell]]:
    """The columns that change when these rows get back what their dynamic slots have."""
    names: dict[str, str] = {}
    for spellings in slots.spellings():
        names.update(spellings)
    columns = {}
    for key in names:
        resource = key.removeprefix(_TOTAL)
        if not key.startswith(_TOTAL) or resource not in names:
            continue
        given, totals = slots.column(key), slots.integers(key)
        amounts = columns[names[resource]] = slots.column(resource).copy()
        rows = [row for row in partitionable if MISSING not in (given[row], amounts[row])]
        for row in rows:
            amounts[row] = totals[row]
        if any(other.startswith(resource + "_") for other in names):
            name = "Available" + names[key][len(_TOTAL) :]
            listed = columns[name] = slots.column(name).copy()
            for row in rows:
                # Most slots have no devices, and need not be built whole.
                if totals[row] and (devices := _devices(slots.ad(row), resource)):
                    listed[row] = listing(devices)
    return columns


def _devices(slot: Ad, resource: str) -> list[str]:
    prefix = resource + "_"
    return [
        slot.names[key]
        for key, term in slot.terms.items()
        if key.startswith(prefix) and is_record(term)
    ]

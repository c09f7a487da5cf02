"""`condor_status -compact`: one ad for each partitionable slot, or each machine's static slots."""

from collections.abc import Sequence
from itertools import chain

from condor_cli.classad.ad import Ad
from condor_cli.classad.table import AdTable, pick
from condor_cli.display.slots.cells import activity_code, members
from condor_cli.display.table.cells import as_number, numbers, strings

_FREE_STATES = ("Unclaimed", "Backfill", "Drained", "Owner")
_AMOUNTS = ("Cpus", "Memory")
_TOTALS = ("TotalSlotCpus", "TotalSlotMemory", "TotalSlotGpus")


def fold_machines(slots: AdTable) -> AdTable:
    """The folded ads, which gain ActivityCode, LoadPerCpu and LargestSlotMemory."""
    machines: dict[object, list[int]] = {}
    kinds = zip(numbers(slots, "PartitionableSlot"), strings(slots, "Machine"), strict=True)
    for row, (is_partitionable, machine) in enumerate(kinds):
        machines.setdefault(row if is_partitionable else machine or "", []).append(row)
    return AdTable.of(map(_Slots(slots).fold, machines.values()))


def slot_states(slots: AdTable, name: str = "State") -> list[Sequence[str]]:
    """The states or activities of each slot and of its children. A used-up slot has none itself."""
    found: list[Sequence[str]] = [(own or "",) for own in strings(slots, name)]
    cpus, memory = (_amounts(slots, amount) for amount in _AMOUNTS)
    for row, listed in enumerate(slots.values("Child" + name)):
        if listed is not None and (children := [str(state) for state in members(listed)]):
            has_room = cpus[row] > 0 and memory[row] > 0
            found[row] = [*found[row], *children] if has_room else children
    return found


class _Slots:
    """The columns that folding reads, so that only a machine's first ad is built whole."""

    def __init__(self, slots: AdTable) -> None:
        self._slots = slots
        self._states = slot_states(slots)
        self._activities = slot_states(slots, "Activity")
        self._is_free = [state in _FREE_STATES for state in strings(slots, "State")]
        self._users = [user or "" for user in strings(slots, "RemoteUser")]
        self._amounts = {name: _amounts(slots, name) for name in (*_AMOUNTS, *_TOTALS)}

    def fold(self, rows: Sequence[int]) -> Ad:
        ad = self._slots.ad(rows[0])
        ad["ActivityCode"] = activity_code(
            chain(*pick(self._states, rows)), chain(*pick(self._activities, rows))
        )
        if ad.number("TotalCpus") and "TotalLoadAvg" in ad:
            ad["LoadPerCpu"] = ad.number("TotalLoadAvg") / ad.number("TotalCpus")
        if ad.flag("PartitionableSlot"):
            sizes = [as_number(size) or 0 for size in members(ad.value("ChildMemory"))]
        else:
            sizes = pick(self._amounts["Memory"], rows)
            self._add_up_static(ad, rows)
        ad["LargestSlotMemory"] = max(sizes, default=None)
        return ad

    def _add_up_static(self, ad: Ad, rows: Sequence[int]) -> None:
        ad["NumDynamicSlots"] = len(rows)
        ad["ChildRemoteUser"] = ",".join(pick(self._users, rows))
        free = [row for row in rows if self._is_free[row]]
        for name in _AMOUNTS:
            ad[name] = sum(pick(self._amounts[name], free))
        for name in _TOTALS:
            if name in ad:
                ad[name] = sum(pick(self._amounts[name], rows))


def _amounts(slots: AdTable, name: str) -> list[float]:
    return [0 if amount is None else amount for amount in numbers(slots, name)]

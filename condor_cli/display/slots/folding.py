"""`condor_status -compact`: one ad for each partitionable slot, or each machine's static slots."""

from collections.abc import Sequence
from itertools import chain

from condor_cli.classad.ad import MISSING, Cell
from condor_cli.classad.amended import Amended
from condor_cli.classad.table import AdTable, pick
from condor_cli.display.slots.cells import activity_code, members
from condor_cli.display.table.cells import as_number, each, each_row, numbers

_FREE_STATES = ("Unclaimed", "Backfill", "Drained", "Owner")
_AMOUNTS = ("Cpus", "Memory")
_TOTALS = ("TotalSlotCpus", "TotalSlotMemory", "TotalSlotGpus")

_Groups = Sequence[Sequence[int]]  # the rows of each folded ad


def fold_machines(slots: AdTable) -> AdTable:
    """The folded ads, which gain ActivityCode, LoadPerCpu and LargestSlotMemory."""
    machines: dict[object, list[int]] = {}
    kinds = zip(numbers(slots, "PartitionableSlot"), slots.texts("Machine"), strict=True)
    for row, (is_partitionable, machine) in enumerate(kinds):
        machines.setdefault(row if is_partitionable else machine, []).append(row)
    groups = list(machines.values())
    firsts = slots.take([rows[0] for rows in groups])
    sums = _static_sums(slots, groups, firsts)
    is_static = [not is_partitionable for is_partitionable in numbers(firsts, "PartitionableSlot")]
    columns = {name: _either(is_static, cells, firsts.column(name)) for name, cells in sums.items()}
    columns["ActivityCode"] = _activity_codes(slots, groups)
    columns["LoadPerCpu"] = _loads_per_cpu(firsts)
    memory = _amounts(slots, "Memory")
    columns["LargestSlotMemory"] = _either(
        is_static,
        [max(pick(memory, rows)) for rows in groups],
        each(_largest_member, firsts.values("ChildMemory")),
    )
    return Amended(firsts, columns)


def slot_states(slots: AdTable, name: str = "State") -> list[Sequence[str]]:
    """The states or activities of each slot and of its children. A used-up slot has none itself."""
    found: list[Sequence[str]] = [(own,) for own in slots.texts(name)]
    cpus, memory = (_amounts(slots, amount) for amount in _AMOUNTS)
    for row, listed in enumerate(slots.values("Child" + name)):
        if listed is not None and (children := [str(state) for state in members(listed)]):
            has_room = cpus[row] > 0 and memory[row] > 0
            found[row] = [*found[row], *children] if has_room else children
    return found


def _static_sums(slots: AdTable, groups: _Groups, firsts: AdTable) -> dict[str, list[Cell]]:
    """What each group of static slots would say of itself as one partitionable slot."""
    users = slots.texts("RemoteUser")
    sums: dict[str, list[Cell]] = {
        "NumDynamicSlots": [len(rows) for rows in groups],
        "ChildRemoteUser": [",".join(pick(users, rows)) for rows in groups],
    }
    is_free = [state in _FREE_STATES for state in slots.texts("State")]
    free = [[row for row in rows if is_free[row]] for rows in groups]
    for name in _AMOUNTS:
        sums[name] = _sums(slots, name, free)
    for name in _TOTALS:
        cells = firsts.column(name)
        has_it = [cell is not MISSING for cell in cells]
        if any(has_it):
            sums[name] = _either(has_it, _sums(slots, name, groups), cells)
    return sums


def _sums(slots: AdTable, name: str, groups: _Groups) -> list[Cell]:
    amounts = _amounts(slots, name)
    return [sum(pick(amounts, rows)) for rows in groups]


def _activity_codes(slots: AdTable, groups: _Groups) -> list[Cell]:
    def distinct(name: str) -> list[frozenset[str]]:
        states = slot_states(slots, name)
        return [frozenset(chain(*pick(states, rows))) for rows in groups]

    return each_row(activity_code, distinct("State"), distinct("Activity"))


def _loads_per_cpu(ads: AdTable) -> list[Cell]:
    cpus = _amounts(ads, "TotalCpus")
    loads = [load / (n or 1) for load, n in zip(_amounts(ads, "TotalLoadAvg"), cpus, strict=True)]
    given = zip(cpus, ads.column("TotalLoadAvg"), strict=True)
    is_known = [bool(n) and load is not MISSING for n, load in given]
    return _either(is_known, loads, ads.column("LoadPerCpu"))


def _largest_member(listed: object) -> Cell:
    return max((as_number(size) or 0 for size in members(listed)), default=None)


def _either(wanted: Sequence[bool], cells: Sequence[Cell], others: Sequence[Cell]) -> list[Cell]:
    """The `cells` where they are wanted, and elsewhere the `others`."""
    rows = zip(wanted, cells, others, strict=True)
    return [cell if is_wanted else other for is_wanted, cell, other in rows]


def _amounts(slots: AdTable, name: str) -> list[float]:
    return [0 if amount is None else amount for amount in numbers(slots, name)]

"""The totals beneath condor_status's tables."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from condor_cli.classad.ad import MISSING
from condor_cli.classad.table import AdTable
from condor_cli.display.slots.folding import slot_states
from condor_cli.display.table.cells import each_row, numbers, strings
from condor_cli.display.table.layout import Reader, Texts
from condor_cli.display.terminal.console import harmless
from condor_cli.tuples import NamedTuple

_KEY_WIDTH = 14


class Summary(NamedTuple):
    """A table of totals.

    `figures` of the ads that have one of the `keys` are its sums, and `row` formats them by name.

    An ad that lacks its key or a `needed` attribute is reported as malformed.
    """

    heading: str
    row: str
    figures: Callable[[AdTable], Mapping[str, float]]
    keys: Reader | None
    needed: tuple[str, ...] = ()


def architectures(ads: AdTable) -> Texts:
    def key(arch: str | None, system: str | None) -> str | None:
        return f"{arch}/{system}" if arch and system else None

    return each_row(key, strings(ads, "Arch"), strings(ads, "OpSys"))


def _own_state(ads: AdTable) -> Mapping[str, float]:
    return {**Counter(filter(None, strings(ads, "State"))), "Total": len(ads)}


def _all_states(ads: AdTable) -> Mapping[str, float]:
    counted: list[str] = []
    idle_backfill = 0
    for states, is_backfill in zip(slot_states(ads), numbers(ads, "BackfillSlot"), strict=True):
        if is_backfill:
            idle_backfill += states.count("Unclaimed")
            counted += ["Backfill" for state in states if state != "Unclaimed"]
        else:
            counted += states
    return {**Counter(counted), "Total": len(counted), "BkIdle": idle_backfill}


def _sums(*names: str) -> Callable[[AdTable], Mapping[str, float]]:
    def figures(ads: AdTable) -> Mapping[str, float]:
        states = strings(ads, "State")
        sums = {name: sum(filter(None, numbers(ads, name))) for name in names}
        return sums | {"Total": len(ads), "Avail": sum(map(states.count, ("Claimed", "Unclaimed")))}

    return figures


def _state_table(*states: str) -> tuple[str, str]:
    headings = {state: " Drain" if state == "Drained" else state for state in states}
    row = "".join(f" %({state}){len(heading)}d" for state, heading in headings.items())
    return "".join(" " + heading for heading in headings.values()), row


_LAST_STATES = ("Drained", "Backfill", "BkIdle")
SLOTS = Summary(
    *_state_table("Total", "Owner", "Claimed", "Unclaimed", "Matched", "Preempting", *_LAST_STATES),
    _own_state,
    architectures,
    ("State",),
)
FOLDED_SLOTS = SLOTS._replace(figures=_all_states)
ACTIVITIES = Summary(
    *_state_table("Total", "Owner", "Unclaimed", "Claimed", "Preempting", "Matched", *_LAST_STATES),
    _own_state,
    lambda ads: strings(ads, "Activity"),
    ("State",),
)
CLAIMED = Summary(
    " Machines         MIPS       KFLOPS   AvgLoadAvg",
    "%(Total)9d  %(Mips)11d  %(KFlops)11d   %(MeanLoad).3f",
    _sums("Mips", "KFlops", "LoadAvg"),
    architectures,
    ("LoadAvg",),
)
SERVERS = Summary(
    " Machines Avail  Memory        Disk        MIPS      KFLOPS",
    "%(Total)9d %(Avail)5d %(Memory)11d %(Disk)11d %(Mips)11d %(KFlops)11d",
    _sums("Memory", "Disk", "Mips", "KFlops"),
    architectures,
    ("State", "Memory", "Disk"),
)
SCHEDULERS = Summary(
    "  TotalRunningJobs      TotalIdleJobs      TotalHeldJobs",
    "%(TotalRunningJobs)18d %(TotalIdleJobs)18d %(TotalHeldJobs)18d",
    _sums("TotalRunningJobs", "TotalIdleJobs", "TotalHeldJobs"),
    None,
)
SUBMITTERS = Summary(
    "RunningJobs   IdleJobs   HeldJobs",
    "%(RunningJobs)11d %(IdleJobs)10d %(HeldJobs)10d",
    _sums("RunningJobs", "IdleJobs", "HeldJobs"),
    lambda ads: strings(ads, "Name"),
)


def write_summary(
    summary: Summary, ads: AdTable, least: int = _KEY_WIDTH, cut: bool = True, room: int = 0
) -> None:
    """Print the totals.

    Keys get at least `least` characters, and no more if they are `cut`. The last states, while no
    slot is in them, go until the table fits in `room`, if that is given.
    """
    keys = summary.keys(ads) if summary.keys else [""] * len(ads)
    rows: defaultdict[str | None, list[int]] = defaultdict(list)
    for number, key in enumerate(keys):
        rows[key].append(number)
    sums = {key: Counter(summary.figures(ads.take(rows[key]))) for key in rows if key is not None}
    overall: Counter[str] = Counter()
    for figures in sums.values():
        overall.update(figures)
    needed = zip(keys, *map(ads.column, summary.needed), strict=True)
    malformed = sum(key is None or MISSING in cells for key, *cells in needed)
    width = least if cut else max(least, len("Total"), *map(len, sums))
    while room and width + len(summary.heading) > room:
        row, _, last = summary.row.rpartition(" %(")
        state = last.partition(")")[0]
        if state not in _LAST_STATES or overall[state]:
            break
        summary = summary._replace(heading=summary.heading.rsplit(None, 1)[0], row=row)
    lines = ["", " " * width + summary.heading, ""]
    if summary.keys:
        lines += [*(_line(summary, key, sums[key], width) for key in sorted(sums)), ""]
    else:
        lines.append(" " * width)
    lines.append(_line(summary, "Total", overall, width))
    if malformed:
        note = f"(Omitted {malformed} malformed ads in computed attribute totals)"
        lines += ["", " " * width + note, ""]
    text = "\n".join(lines) + "\n"
    if sys.stdout.isatty():
        text = harmless(text)
    sys.stdout.write(text)


def _line(summary: Summary, key: str, sums: Counter[str], width: int) -> str:
    figures = sums.copy()
    figures.update({"MeanLoad": sums["LoadAvg"] / (sums["Total"] or 1)})
    return key[:width].rjust(width) + summary.row % figures

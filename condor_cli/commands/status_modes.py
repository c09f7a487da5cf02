"""For each of condor_status's modes: which ads it shows, in which table, with which totals."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from condor_cli.display import slot_cells, slot_totals, slot_views
from condor_cli.display.layout import FIT, Layout
from condor_cli.display.rows import write_rows

if TYPE_CHECKING:
    from condor_cli.classad.table import AdTable
    from condor_cli.commands.dialect import Use
    from condor_cli.commands.options_output import Output

_MACHINE = "Machine"
_CLASSIC_WIDTH = 80
_NARROW_NAME = 12
_BESIDE_NAME = 62


class Mode(NamedTuple):
    my_type: str | None
    layout: Callable[[], Layout] = slot_views.any_layout
    summary: slot_totals.Summary | None = None
    constraints: tuple[str, ...] = ()
    compact: bool = False


def _slots(*constraints: str) -> Mode:
    return Mode(_MACHINE, slot_views.slots_layout, slot_totals.SLOTS, constraints)


_MODES = {
    "slot": _slots(),
    "avail": _slots('State == "Unclaimed" && Cpus > 0 && Memory > 0'),
    "java": _slots("HasJava"),
    "vm": _slots("HasVM"),
    "absent": _slots("Absent"),
    "offline": _slots("size(OfflineUniverses) != 0"),
    "claimed": Mode(
        _MACHINE, slot_views.claimed_layout, slot_totals.CLAIMED, ('State == "Claimed"',)
    ),
    "gpus": Mode(
        _MACHINE, slot_views.gpus_layout, slot_totals.ACTIVITIES, ("GPUs > 0 || TotalSlotGPUs > 0",)
    ),
    "schedd": Mode("Scheduler", slot_views.schedulers_layout, slot_totals.SCHEDULERS),
    "run": Mode(
        "Scheduler",
        slot_views.running_schedulers_layout,
        constraints=("TotalRunningJobs + TotalSchedulerJobsRunning > 0",),
    ),
    "submitters": Mode(
        "Submitter", partial(slot_views.schedulers_layout, ""), slot_totals.SUBMITTERS
    ),
    "master": Mode("DaemonMaster", slot_views.masters_layout),
    "negotiator": Mode("Negotiator", slot_views.negotiators_layout),
    "collector": Mode("Collector", slot_views.collectors_layout),
    "any": Mode(None),
}
_OTHER_NAMES = {
    "machine": "slot",
    "startd": "slot",
    "scheduler": "schedd",
    "daemonmaster": "master",
    "submitter": "submitters",
}
_STYLES = {
    "-server": (slot_views.server_layout, slot_totals.SERVERS),
    "-state": (slot_views.state_layout, slot_totals.ACTIVITIES),
}


def choose_mode(use: Use | None, style: str | None, compact: bool, totals_only: bool) -> Mode:
    name = (use.values[0] if use.values else use.option[1:]).lower() if use else "slot"
    mode = _MODES.get(_OTHER_NAMES.get(name, name), Mode(name))
    if mode.my_type != _MACHINE:
        return mode
    if style:
        mode = mode._replace(layout=_STYLES[style][0], summary=_STYLES[style][1])
    if not compact:
        return mode
    whole = "PartitionableSlot =?= true || DynamicSlot =!= true"
    if totals_only:
        return mode._replace(constraints=(whole, *mode.constraints))
    summary = slot_totals.FOLDED_SLOTS._replace(keys=slot_cells.platforms)
    if name == "claimed":
        busy = 'State == "Claimed" || NumDynamicSlots > 0'
        summary = slot_totals.CLAIMED._replace(keys=slot_cells.platforms)
        return Mode(_MACHINE, slot_views.compact_claimed_layout, summary, (whole, busy), True)
    return Mode(_MACHINE, slot_views.compact_layout, summary, (whole, *mode.constraints), True)


def write_table(mode: Mode, ads: AdTable, output: Output, *, totals_only: bool) -> None:
    is_narrow = 0 < output.width <= _CLASSIC_WIDTH
    is_wide = output.is_wide and not is_narrow
    if not totals_only:
        rows = ads
        if mode.compact:
            from condor_cli.display.slot_folding import fold_machines

            rows = fold_machines(ads)
        is_plain = mode.layout is slot_views.slots_layout
        layout = slot_views.slots_layout(is_wide) if is_plain else mode.layout()
        if output.terminal_width():
            layout.columns[0].width, layout.columns[0].sizing = 0, FIT
        elif is_narrow:
            room = max(output.width - _BESIDE_NAME, _NARROW_NAME)
            layout.columns[0].width = min(layout.columns[0].width, room)
        write_rows(layout, [rows], max(output.width - 1, 0) or output.terminal_width())
    fitted = is_wide or output.terminal_width() or mode.summary is slot_totals.SUBMITTERS
    if mode.summary and fitted:
        slot_totals.write_summary(
            mode.summary, ads, least=0, cut=False, room=output.terminal_width()
        )
    elif mode.summary:
        slot_totals.write_summary(mode.summary, ads, cut=not mode.compact)

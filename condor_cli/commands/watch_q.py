"""condor_watch_q."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import click

from condor_cli.commands.common.dialect import (
    WORDS,
    CondorCommand,
    Decorator,
    Use,
    option,
)
from condor_cli.commands.common.options import debug_option, naming_option
from condor_cli.commands.common.pool import open_pool, say_if_off
from condor_cli.commands.common.process import warn
from condor_cli.display.terminal.watch import View, frame
from condor_cli.display.terminal.watch_rows import WatchRow, WatchRows
from condor_cli.display.terminal.watch_screen import Screen
from condor_cli.errors import Hint, UserError
from condor_cli.operations.waiting.watch import Tally, Wanted, watch
from condor_cli.tuples import NamedTuple

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "M": 2592000, "y": 31536000}
_OPPOSITES = {"active": {"done"}, "done": {"active"}}


def _listing(name: str, metavar: str, help: str) -> Decorator:
    return option(name, takes=WORDS, multiple=True, metavar=f"{metavar}...", help=help)


def _switch(name: str, default: bool | None, help: str) -> Decorator:
    return option(f"-{name}/-no-{name}", name.replace("-", "_"), default=default, help=help)


class _ExitCondition(NamedTuple):
    """One -exit option. `grouper` is all, any or none."""

    grouper: str
    state: str
    status: int

    def holds(self, total: WatchRow) -> bool:
        states = total.states()
        if self.grouper != "all":
            return (self.state in states) == (self.grouper == "any")
        if self.state in _OPPOSITES:
            return states.isdisjoint(_OPPOSITES[self.state])
        return total.counts[self.state] == total.counts.total() > 0


@click.command("condor_watch_q", cls=CondorCommand)
@_listing("-u[sers]", "USER", "Follow these users' jobs. By default, yours.")
@_listing("-cl[usters]", "CLUSTER", "Follow these clusters, and the nodes of those that are DAGs.")
@_listing("-b[atches]", "NAME", "Follow the jobs with these batch names.")
@_listing("-f[iles]", "LOG", "Follow the jobs in these job event logs.")
@option("-l[arger-than]", type=int, metavar="CLUSTER", help="Follow this cluster and later ones.")
@option(
    "-exit[]",
    "conditions",
    multiple=True,
    metavar="GROUPER,STATE[,STATUS]",
    help="Exit with STATUS, or 0, once all, any or no jobs (none) are active, done, idle or held.",
)
@_switch("exit-on-key-press", None, "Exit when a key is pressed. On by default on a terminal.")
@option(
    "-i[nterval]",
    type=click.FloatRange(0, 86400, min_open=True),
    default=0.5,
    metavar="SECONDS",
    help="Refresh this often. By default, twice a second.",
)
@option(
    "-g[roupby]",
    type=click.Choice(["batch", "log", "cluster"], case_sensitive=False),
    default="batch",
    help="What gets a row of its own.",
)
@_switch("display-exited", True, "Keep rows whose jobs have all ended.")
@option(
    "-exited-row-decay",
    default="1w",
    metavar="TIME",
    help="With -no-display-exited, keep such rows this long: a number and s, m, h, d, w, M or y.",
)
@_switch("decay-start-at-read", False, "Count that time from when the row was first seen ended.")
@_switch("table", True, "Show the table.")
@_switch("progress", True, "Show a bar for all jobs.")
@_switch("row-progress", True, "Show a bar in each row.")
@_switch("summary", True, "Show the line of totals.")
@option(
    "-summary-type",
    type=click.Choice(["totals", "percentages"], case_sensitive=False),
    default="totals",
    help="What that line shows.",
)
@_switch("updated-at", True, "Show the time of the last refresh.")
@_switch("abbreviate", False, "Shorten the folders in logs' paths.")
@_switch("color", None, "Use colour. On by default on a terminal.")
@_switch("refresh", None, "Redraw in place. On by default on a terminal.")
@naming_option("-collector", "HOST", "Name the pool")
@naming_option("-schedd", "NAME", "Name the scheduler")
@debug_option
def main(conditions: Sequence[str], interval: float, groupby: str, **options: Any) -> None:
    """Show the progress of each batch and DAG, with its rate and the time left, as jobs run.

    It runs until a key or Ctrl-C is pressed, or an -exit condition is met.
    """
    for name in ("color", "refresh", "exit_on_key_press"):
        if options[name] is None:
            options[name] = os.isatty(1) and os.environ.get("TERM") != "dumb"
    exits = list(map(_condition, conditions))
    is_shown, counts = _row_filter(options), _watch(options)
    if not next(counts) and not options["files"]:
        warn(Hint("No jobs found, exiting..."))
        return
    summary = options["summary_type"] if options["summary"] else None
    parts = (options["table"], options["row_progress"], options["progress"])
    view = View(groupby.upper(), *parts, summary, options["updated_at"])
    grouping = WatchRows(groupby, options["abbreviate"])
    screen = Screen(options["color"], options["refresh"])
    with (
        suppress(KeyboardInterrupt),
        closing(screen),
        screen.listening(options["exit_on_key_press"]),
    ):
        while True:
            spent = time.process_time()
            rows, total = grouping.update(next(counts), time.monotonic())
            screen.draw(frame(view, list(filter(is_shown, rows)), total, *screen.size()))
            for condition in exits:
                if condition.holds(total):
                    screen.close()
                    _leave(condition)
            # However large the queue, most of a core is left to the jobs.
            if screen.pause(max(interval, 4 * (time.process_time() - spent))):
                return


def _words(uses: Sequence[Use]) -> list[str]:
    return [word for use in uses for word in use.values]


def _watch(options: dict[str, Any]) -> Iterator[list[Tally]]:
    try:
        clusters = set(map(int, _words(options["clusters"])))
    except ValueError:
        raise UserError("-clusters takes cluster ids, such as 12.") from None
    users, batches = _words(options["users"]), _words(options["batches"])
    wanted = Wanted(users, clusters, batches, options["larger_than"])
    logs = list(dict.fromkeys(_words(options["files"])))
    pool = open_pool()
    say_if_off(pool)
    if not (logs or users or clusters or batches or wanted.from_cluster is not None):
        wanted = Wanted([pool.owner])
    return watch(pool, wanted, logs)


def _row_filter(options: dict[str, Any]) -> Callable[[WatchRow], bool]:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smhdwMy]?)", options["exited_row_decay"])
    if not match:
        raise UserError("-exited-row-decay takes a time, such as 30s or 2d.")
    decay = float(match[1]) * _UNITS[match[2] or "w"]
    first_seen: dict[str, float] = {}

    def is_shown(row: WatchRow) -> bool:
        if options["display_exited"] or not row.is_over:
            return True
        seen = first_seen.setdefault(row.name, time.time())
        return time.time() - (seen if options["decay_start_at_read"] else row.last_change) < decay

    return is_shown


def _condition(text: str) -> _ExitCondition:
    match = re.fullmatch(r"(all|any|none),(active|done|idle|held)(?:,(\d{1,3}))?", text.lower())
    if not match or int(match[3] or 0) > 255:
        raise UserError(
            f"-exit {text} is not a condition.",
            remedy="Write all, any or none; then active, done, idle or held; then an exit status "
            "if it is not 0, as in: -exit any,held,1",
        )
    return _ExitCondition(match[1], match[2], int(match[3] or 0))


def _leave(condition: _ExitCondition) -> None:
    grouper, state, status = condition
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    print(f'Exiting with code {status} because of condition "{grouper} {state}" at {now}')
    sys.exit(status)

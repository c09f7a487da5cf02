"""Time the installed commands beside real HTCondor, on the same work, and compare their output."""

from __future__ import annotations

import sys

import click
from report import FOR_SCALE, Row, publish, tables
from scenarios import FLOOR, SCENARIOS, Scenario
from shapes import SHAPES
from systems import condor_cli, condor_cli_with_containers, htcondor, measure

EVERY = [*SCENARIOS, *SHAPES]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice([scenario.name for scenario in EVERY]))
@click.option("--alone", is_flag=True, help="Leave HTCondor out. This needs no root.")
def main(names: tuple[str, ...], alone: bool) -> None:
    rows = []
    for scenario in EVERY:
        if scenario.name in names or not (names or (alone and scenario.needs_containers)):
            print(f"{scenario.name}...", file=sys.stderr, flush=True)
            rows += _rows(scenario, compared=scenario.compared and not alone)
    rows += _rows(Scenario("floor", FOR_SCALE, {}, [FLOOR]), compared=False)
    print(tables(rows))

    if not all(row.agrees for row in rows):
        sys.exit("Some outputs differ: see above.")
    if not names and not alone:
        publish(rows)


def _rows(scenario: Scenario, *, compared: bool) -> list[Row]:
    ours = measure(
        scenario, condor_cli_with_containers if scenario.needs_containers else condor_cli
    )
    theirs = measure(scenario, htcondor) if compared else [None] * len(ours)
    rows = [Row(scenario.title, *each) for each in zip(scenario.steps, ours, theirs, strict=True)]
    for row in rows:
        if not row.agrees:
            print(f"The outputs differ: {row.step.command}", file=sys.stderr, flush=True)
    return rows


if __name__ == "__main__":
    main()

"""Evaluating an expression in many ads, whole, once for each distinct set of inputs."""

from __future__ import annotations

from collections.abc import Callable, Set
from typing import Final, cast

from condor_cli.classad.ad import MISSING, Ad, Cell, Missing
from condor_cli.classad.cells import all_same
from condor_cli.classad.eval.evaluate import bind
from condor_cli.classad.expr import Expr
from condor_cli.classad.table import AdTable, pick
from condor_cli.classad.values import ListValue, RecordValue, Value
from condor_cli.tuples import NamedTuple

SCALARS: Final = frozenset((bool, int, float, str, type(None)))


class Setting(NamedTuple):
    """The one ad, if any, that a table's ads are each paired with: as `my`, or as `target`."""

    my: Ad | None
    target: Ad | None
    now: int | None

    def bind(self, term: Expr, ad: Ad) -> Callable[[], Value]:
        if self.my is None:
            return bind(term, ad, self.target, self.now)
        return bind(term, self.my, ad, self.now)

    def reach(self, term: Expr, ads: AdTable) -> tuple[set[str], set[Expr]]:
        """The attributes of the ads that the term may read, and the expressions on its way."""
        keys = term.references, term.target_references
        if self.my is not None:
            _, read, expressions = reach_between(AdTable.of([self.my]), ads, *keys)
        elif self.target is not None:
            read, _, expressions = reach_between(ads, AdTable.of([self.target]), *keys)
        else:
            read, expressions = ads.reach(term.references)
        return read, expressions


def reach_between(
    mine: AdTable, targets: AdTable, my_keys: Set[str], target_keys: Set[str]
) -> tuple[set[str], set[str], set[Expr]]:
    """`AdTable.reach` for ads that are matched, and may refer back and forth.

    Returns the attributes read on each side, and the expressions of both.
    """
    while True:
        my_read, my_expressions = mine.reach(my_keys)
        target_keys = {*target_keys}.union(*(each.target_references for each in my_expressions))
        targets_read, expressions = targets.reach(target_keys)
        my_keys = my_read.union(*(each.target_references for each in expressions))
        if my_keys == my_read:
            return my_read, targets_read, my_expressions | expressions


def evaluate_by_row(term: Expr, ads: AdTable, setting: Setting) -> list[Value]:
    """A value for each ad, or only one if the ads are alike in all that the expression reads."""
    if len(ads) == 1 and (setting.my or setting.target):
        return [setting.bind(term, ads.ad(0))()]  # quicker than finding what two ads read
    keys, expressions = setting.reach(term, ads)
    if any(each.opaque or each.impure for each in (term, *expressions)):
        return [setting.bind(term, ad)() for ad in ads.ads()]

    scope = Ad()
    varying = []
    for key in keys:
        cells = ads.column(key)
        if not all_same(cells):
            varying.append(key)
            scope.names[key] = key
        elif not isinstance(cells[0], Missing):
            scope[key] = cells[0]
    run = setting.bind(term, scope)
    if not varying:
        return [run()]

    values = _run_in_each(ads, run, scope, varying)
    if not set(map(type, values)) <= SCALARS:
        # Lists and records read their scope later, so each needs one of its own.
        for row, value in enumerate(values):
            if isinstance(value, (ListValue, RecordValue)):
                values[row] = setting.bind(term, ads.ad(row))()
    return values


def _run_in_each(ads: AdTable, run: Callable[[], Value], scope: Ad, keys: list[str]) -> list[Value]:
    """What `run` gives with each row's cells for these keys in `scope`."""
    inputs = ads.row_keys(keys)
    examples = None
    if len(set(inputs)) < len(inputs):
        examples = dict(zip(inputs, range(len(inputs)), strict=True))
    columns = [ads.column(key) for key in keys]
    if examples:
        columns = [pick(cells, examples.values()) for cells in columns]

    terms = cast("dict[str, Cell]", scope.terms)
    results = []
    if len(keys) == 1 and Missing not in ads.kinds(keys[0]):
        key = keys[0]
        for cell in columns[0]:
            terms[key] = cell
            results.append(run())
    else:
        for cells in zip(*columns, strict=True):
            for key, cell in zip(keys, cells, strict=True):
                terms[key] = cell
                if cell is MISSING:
                    del terms[key]
            results.append(run())
    if not examples:
        return results
    by_input = dict(zip(examples, results, strict=True))
    return [by_input[each] for each in inputs]

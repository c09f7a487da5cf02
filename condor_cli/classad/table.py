"""Many ads, read by column, so that work is done once per distinct value and not once per ad."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, compress, groupby, repeat
from operator import is_
from typing import TypeVar, cast

from condor_cli.classad.ad import MISSING, Ad, Cell, Missing
from condor_cli.classad.cells import all_same, cell_keys
from condor_cli.classad.expr import Expr, Term, reference
from condor_cli.classad.syntax.literals import is_name
from condor_cli.classad.values import Value, is_true

Table = TypeVar("Table", bound="AdTable")

FEWEST_BY_COLUMN = 32


class AdGroup:
    """Consecutive ads that share all but the `varying` attributes, as one cluster's jobs do.

    A varying attribute hides a shared one of the same name.
    """

    __slots__ = ("_columns", "shared", "size", "varying")

    def __init__(
        self, shared: Ad, size: int = 1, columns: Mapping[str, Sequence[Cell]] | None = None
    ) -> None:
        self.shared = shared
        self.size = size
        self.varying = {name.lower(): name for name in columns} if columns else {}
        self._columns = {name.lower(): cells for name, cells in columns.items()} if columns else {}

    def column(self, key: str) -> list[Cell]:
        """The cells of any attribute, by its lower-case name. Do not change the list."""
        if key in self.varying:
            cells = self._columns[key]
            return cells if isinstance(cells, list) else list(cells)
        return [self.shared.terms.get(key, MISSING)] * self.size

    def ad(self, row: int) -> Ad:
        ad = self.shared.copy()
        for key, cells in self._columns.items():
            cell = cells[row]
            if isinstance(cell, Missing):
                ad.discard(key)
            else:
                ad.terms[key] = cell
                ad.names.setdefault(key, self.varying[key])
        return ad

    def take(self, rows: Sequence[int]) -> AdGroup:
        columns = {name: pick(self.column(key), rows) for key, name in self.varying.items()}
        return AdGroup(self.shared, len(rows), columns)


class AdTable:
    """Ads in order. Tables are never changed, so columns are cached."""

    def __init__(self, groups: Iterable[AdGroup] = ()) -> None:
        self._groups = list(groups)
        self._starts = [0, *accumulate(group.size for group in self._groups)]
        self._columns: dict[str, list[Cell]] = {}
        self._column_kinds: dict[str, set[type]] = {}

    @staticmethod
    def of(ads: Iterable[Ad]) -> AdTable:
        return _AdList(list(ads))

    @property
    def groups(self) -> list[AdGroup]:
        return self._groups

    def spellings(self) -> Iterable[Mapping[str, str]]:
        """Sets of names, each by its lower case, among which are those of every ad."""
        return (names for group in self.groups for names in (group.shared.names, group.varying))

    def as_one_group(self) -> list[AdGroup] | None:
        """Unlike ads are quicker to print by column than one by one, if they have common names."""
        names = common_names(self.spellings()) if len(self) >= FEWEST_BY_COLUMN else None
        if names is None:
            return None
        columns = dict(zip(names.values(), self._read_columns(list(names)), strict=True))
        return [AdGroup(Ad(), len(self), columns)]

    def _read_columns(self, keys: list[str]) -> Iterable[list[Cell]]:
        return map(self.column, keys)

    def __len__(self) -> int:
        return self._starts[-1]

    def ad(self, row: int) -> Ad:
        """A private copy of one ad."""
        index = bisect_right(self._starts, row) - 1
        return self._groups[index].ad(row - self._starts[index])

    def ads(self) -> Iterator[Ad]:
        return map(self.ad, range(len(self)))

    def take(self: Table, rows: Sequence[int]) -> Table:
        """These rows, in this order."""
        starts = self._starts
        parts = groupby(rows, lambda row: bisect_right(starts, row) - 1)
        return type(self)(
            self._groups[index].take([row - starts[index] for row in part]) for index, part in parts
        )

    def keep(self: Table, wanted: Sequence[bool]) -> Table:
        """The rows for which `wanted` is true."""
        return self if all(wanted) else self.take(list(compress(range(len(self)), wanted)))

    def column(self, name: str) -> list[Cell]:
        """An attribute of every ad, unevaluated. Do not change the list."""
        key = name.lower()
        cells = self._columns.get(key)
        if cells is None:
            cells = self._columns[key] = self._read_column(key)
        return cells

    def _read_column(self, key: str) -> list[Cell]:
        cells: list[Cell] = []
        for group in self._groups:
            cells += group.column(key)
        return cells

    def values(self, name: str, target: Ad | None = None, now: int | None = None) -> list[Value]:
        """An attribute of every ad, evaluated. Do not change the list."""
        cells = self.column(name)
        kinds = self.kinds(name)
        if Expr in kinds:
            return self.evaluate(reference(name), target, now)
        if Missing in kinds:
            cells = [None if cell is MISSING else cell for cell in cells]
        return cast("list[Value]", cells)

    def texts(self, name: str) -> list[str]:
        """An attribute of every ad, or an empty text where it is no string."""
        return [value if isinstance(value, str) else "" for value in self.values(name)]

    def integers(self, name: str) -> Sequence[int]:
        """An attribute of every ad, or 0 where it is no number."""
        values = self.values(name)
        if self.kinds(name) <= {int}:
            return cast("list[int]", values)
        if self.kinds(name) == {Missing}:
            return [0] * len(values)
        return [int(n) if isinstance(n, (int, float)) and abs(n) <= 2**63 else 0 for n in values]

    def evaluate(
        self, term: Term, target: Ad | None = None, now: int | None = None, my: Ad | None = None
    ) -> list[Value]:
        """The expression's value in every ad, or else in `my` with every ad as its target.

        It is evaluated once per distinct input.
        """
        if not isinstance(term, Expr):
            return [term] * len(self)
        if not len(self):
            return []
        if my is None and (literals := self.literals(term, target)) is not None:
            return literals

        from condor_cli.classad.eval.by_column import evaluate_in_each

        return evaluate_in_each(term, self, my, target, now)

    def literals(self, term: Expr, target: Ad | None = None) -> list[Value] | None:
        """The values of an expression that only names an attribute, if none needs evaluating."""
        if not is_name(term.text) or Expr in (kinds := self.kinds(term.text)):
            return None
        if Missing in kinds and (target is not None or term.timed or term.opaque):
            return None  # the name has a meaning outside the ads
        return self.values(term.text)

    def matching(
        self, term: Term, target: Ad | None = None, now: int | None = None, my: Ad | None = None
    ) -> list[int]:
        """The rows in which the expression is true."""
        values = self.evaluate(term, target, now, my)
        truths = values if set(map(type, values)) <= _PYTHON_TRUTHS else map(is_true, values)
        return list(compress(range(len(values)), truths))

    def where(self: Table, term: Term, target: Ad | None = None, now: int | None = None) -> Table:
        rows = self.matching(term, target, now)
        return self if len(rows) == len(self) else self.take(rows)

    def dependencies(self, names: Iterable[str]) -> set[str]:
        """These attributes and all that they refer to in any ad, in lower case."""
        return self.reach({name.lower() for name in names})[0]

    def classify(self, names: Iterable[str]) -> list[list[int]]:
        """The rows, grouped so that each group has the same terms for these attributes."""
        if len(self) < 2:
            return [[0]] if len(self) else []
        varying = [name for name in names if not all_same(self.column(name))]
        if not varying:
            return [list(range(len(self)))]
        classes: defaultdict[Hashable, list[int]] = defaultdict(list)
        for row, row_key in enumerate(self.row_keys(varying)):
            classes[row_key].append(row)
        return list(classes.values())

    def split(self: Table, names: Iterable[str]) -> list[Table]:
        """A table for each of `classify`'s groups."""
        classes = self.classify(names)
        return [self] if len(classes) == 1 else [self.take(rows) for rows in classes]

    def reach(self, keys: Iterable[str]) -> tuple[set[str], set[Expr]]:
        """The attributes that evaluation starting from `keys` may read, and their expressions."""
        expressions: set[Expr] = set()
        pending = set(keys)
        reached: set[str] = set()
        while pending:
            key = pending.pop()
            reached.add(key)
            cells = self.column(key)
            if Expr in self.kinds(key):
                cells = cells[:1] if all(map(is_, cells, repeat(cells[0]))) else cells
                distinct = dict(zip(map(id, cells), cells, strict=True)).values()
                for expression in {cell for cell in distinct if isinstance(cell, Expr)}:
                    expressions.add(expression)
                    pending |= expression.references - reached
        return reached, expressions

    def row_keys(self, names: Sequence[str]) -> Sequence[Hashable]:
        """Per row, something that is equal only where the rows' terms are."""
        columns = [cell_keys(self.column(name)) for name in names]
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    def kinds(self, name: str) -> set[type]:
        """The types of an attribute's cells."""
        kinds = self._column_kinds.get(name)
        if kinds is None:
            kinds = self._column_kinds[name] = set(map(type, self.column(name)))
        return kinds


class _AdList(AdTable):
    """Ads that share nothing."""

    def __init__(self, ads: list[Ad]) -> None:
        super().__init__()
        self._ads = ads
        self._terms = [ad.terms for ad in ads]

    def __len__(self) -> int:
        return len(self._ads)

    def ad(self, row: int) -> Ad:
        return self._ads[row].copy()

    def take(self, rows: Sequence[int]) -> _AdList:
        return _AdList(pick(self._ads, rows))

    def spellings(self) -> Iterable[Mapping[str, str]]:
        return (ad.names for ad in self._ads)

    @property
    def groups(self) -> list[AdGroup]:
        return self.as_one_group() or list(map(AdGroup, self._ads))

    def _read_column(self, key: str) -> list[Cell]:
        return list(map(dict.get, self._terms, repeat(key), repeat(MISSING)))

    def _read_columns(self, keys: list[str]) -> Iterable[list[Cell]]:
        if all(list(terms) == keys for terms in self._terms):
            return map(list, zip(*[terms.values() for terms in self._terms], strict=True))
        return super()._read_columns(keys)


def common_names(spellings: Iterable[Mapping[str, str]]) -> dict[str, str] | None:
    """All the names. None if one is spelt in two ways, or if most ads would lack most of them."""
    found: dict[str, str] = {}
    widest = 0
    for names, _ in groupby(spellings):
        if any(found.setdefault(key, name) != name for key, name in names.items()):
            return None
        widest = max(widest, len(names))
    return found if len(found) <= 4 * widest else None


Item = TypeVar("Item")


def pick(items: Sequence[Item] | Mapping[int, Item], rows: Iterable[int]) -> list[Item]:
    return list(map(items.__getitem__, rows))


_PYTHON_TRUTHS = frozenset((bool, int, type(None)))

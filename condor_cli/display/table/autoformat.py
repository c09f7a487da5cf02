"""The TableLayout that -af and -format options describe."""

from __future__ import annotations

from collections.abc import Sequence

from condor_cli.classad.expr import parse
from condor_cli.classad.table import AdTable
from condor_cli.display.table.cells import each, join_rows
from condor_cli.display.table.layout import (
    FIT,
    SPILL,
    Column,
    Reader,
    TableLayout,
    plain_texts,
    quoted_texts,
    raw_texts,
    unevaluated,
    value_column,
)
from condor_cli.display.table.printf import Format, unescape
from condor_cli.errors import UserError

_FLAGS = "jlhVr,tng"


def empty_layout() -> TableLayout:
    layout = TableLayout(headed=False)
    layout.field_prefix = layout.record_suffix = ""
    return layout


def add_format(layout: TableLayout, text: str, expression: str) -> None:
    form = Format(unescape(text))
    layout.columns.append(form.column("", parse(expression) if form.letter else None))


def add_autoformat(layout: TableLayout, flags: str, expressions: Sequence[str]) -> None:
    """Add the columns of one -af. The separators of the last one hold for the whole line."""
    _check_flags(flags)
    _set_separators(layout, flags)
    headed = "h" in flags
    layout.headed |= headed
    columns = [_column(expression, flags) for expression in expressions]
    if "j" in flags and headed:
        layout.columns += _aligned_id()
    elif "j" in flags:
        columns.insert(0, Column("ID", job_ids))
    for column in columns:
        column.sizing = FIT if layout.headed else SPILL
        if "l" in flags and not headed:
            column.label = f"{column.heading} = "
    layout.columns += columns


def append_columns(layout: TableLayout, flags: str, expressions: Sequence[str]) -> None:
    """More columns for a table that keeps its own separators and headings."""
    _check_flags(flags)
    added = [_column(expression, flags) for expression in expressions]
    for column in (*layout.columns[-1:], *added):
        column.sizing = FIT
    layout.columns += added
    layout.folds = False


def _check_flags(flags: str) -> None:
    unknown = [flag for flag in flags if flag not in _FLAGS]
    if unknown:
        raise UserError(
            f"-af has no modifier {unknown[0]}.",
            remedy=f"The modifiers are {_FLAGS}; attributes follow a space, as in -af:h Owner.",
        )


def _column(expression: str, flags: str) -> Column:
    term = parse(expression)
    if "r" in flags:
        return Column(expression, unevaluated(term), show=raw_texts)
    column = value_column(expression, term)
    if "V" in flags:
        column.show = quoted_texts
    return column


def _set_separators(layout: TableLayout, flags: str) -> None:
    layout.record_prefix, layout.record_suffix = "", "\n"
    layout.field_prefix, layout.field_suffix = " ", ""
    for flag in flags:
        if flag == "g":
            layout.record_prefix, layout.field_prefix = "\n", ""
        elif flag == "t":
            layout.field_prefix = "\t"
        elif flag in ",n":
            layout.field_suffix = "," if flag == "," else "\n"


def job_ids(ads: AdTable) -> list[str]:
    cluster, proc = (plain_texts(ads.integers(name)) for name in ("ClusterId", "ProcId"))
    return list(join_rows([cluster, ".", proc], len(ads)))


def _aligned_id() -> list[Column]:
    def part(name: str, form: str) -> Reader:
        return lambda ads: each(form.format, ads.integers(name))

    return [
        Column(" ID", part("ClusterId", "{}."), 5, FIT, suffixed=False),
        Column(" ", part("ProcId", "{:<3}"), 3, FIT, prefixed=False),
    ]

"""Reading a large file of ads by column, for as long as its ads have the same attributes.

The file is cut where the tools' printing puts a mark between ads, and between fields. A field that
all the ads have is parsed once, and a column of plain literals in one call. All else, and every
mistake, is left to `adfiles`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from condor_cli.classad.ad import Ad, Cell
from condor_cli.classad.expr import Term
from condor_cli.classad.formats.adfiles import form_of, parse_ads
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdGroup, AdTable, pick
from condor_cli.errors import UserError
from condor_cli.text import read_text
from condor_cli.tuples import NamedTuple

_BATCH_CHARACTERS = 2**18
_FEWEST_ALIKE = 8
_LARGEST = 10**18


class _Layout(NamedTuple):
    """What the tools print around and between the fields of a form.

    `heading` and `between_ads` are patterns, as the tools differ in their blank lines and banners.
    `literals` reads a column's values, which are joined by a comma and a line break.
    """

    form: str
    heading: str
    between_fields: str
    between_ads: str
    ending: str
    after_name: str
    literals: Callable[[str], list[Any] | None]


def read_table(path: str, form: str | None = None) -> AdTable:
    return parse_table(read_text(path), "(stdin)" if path == "-" else path, form)


def parse_table(text: str, name: str, form: str | None = None) -> AdTable:
    """The ads that `parse_ads` gives."""
    form = form_of(text, form)
    for layout in _LAYOUTS if len(text) > _BATCH_CHARACTERS else ():
        if form == layout.form and (heading := re.match(layout.heading, text)):
            with suppress(UserError):  # it is met again below, with its line number
                return _by_batch(text, layout, heading[0])
    return AdTable.of(parse_ads(text, name, form))


def _by_batch(text: str, layout: _Layout, heading: str) -> AdTable:
    groups: list[AdGroup] = []
    places: list[int] = []  # where in the file each of the groups' ads is
    between_ads = re.compile(layout.between_ads)
    reader = None
    start = len(heading)
    while gap := between_ads.search(text, start + _BATCH_CHARACTERS):
        reader = reader or _GroupReader(layout, heading, gap[0])
        batch = between_ads.split(text[start : gap.start()].strip("\n"))
        ads = [ad.split(layout.between_fields) for ad in batch]
        by_length = defaultdict(list)
        for number, fields in enumerate(ads):
            by_length[len(fields)].append(number)
        if len(by_length) * _FEWEST_ALIKE > len(ads):
            break
        alike = [pick(ads, numbers) for numbers in by_length.values()]
        found = list(filter(None, map(reader.group, alike)))
        if len(found) < len(alike):
            break
        groups += found
        first = len(places)
        places += [first + number for numbers in by_length.values() for number in numbers]
        start = gap.end()
    rest = AdTable.of(parse_ads(heading + text[start:], "", layout.form))
    places += range(len(places), len(places) + len(rest))
    return Stack([AdTable(groups), rest], sorted(range(len(places)), key=places.__getitem__))


class _GroupReader:
    """Reads ads that were cut into equally many fields, and parses no field twice.

    `heading` and `gap` are what the file has before its first ad, and between two.
    """

    def __init__(self, layout: _Layout, heading: str, gap: str) -> None:
        self._layout = layout
        self._heading = heading
        self._gap = gap
        self._parsed: dict[str, tuple[str, Term]] = {}

    def group(self, ads: list[list[str]]) -> AdGroup | None:
        """None unless the fields set the same attributes, in the same order."""
        if not self._parse(ads[0]):
            return None
        first = Ad(dict(map(self._parsed.__getitem__, ads[0])))
        if len(first) < len(ads[0]):
            return None
        columns = {}
        for name, fields in zip(first, zip(*ads, strict=True), strict=True):
            if fields.count(fields[0]) < len(fields):
                cells = self._literals(fields) or self._terms(name, fields)
                if cells is None:
                    return None
                columns[name] = cells
        return AdGroup(first, len(ads), columns)

    def _literals(self, fields: Sequence[str]) -> list[Cell] | None:
        name, after_name, _ = fields[0].partition(self._layout.after_name)
        column, head = "\n" + "\n".join(fields), "\n" + name + after_name
        if not column.count("\n") == column.count(head) == len(fields):
            return None
        cells = self._layout.literals(column.replace(head, ",\n")[2:])
        return cells if cells and len(cells) == len(fields) else None

    def _terms(self, name: str, fields: Sequence[str]) -> list[Cell] | None:
        if not self._parse(fields):
            return None
        names, terms = zip(*map(self._parsed.__getitem__, fields), strict=True)
        return list(terms) if names.count(name) == len(names) else None

    def _parse(self, fields: Iterable[str]) -> bool:
        """Parse each new field as an ad by itself. False unless each is one whole attribute."""
        new = [field for field in dict.fromkeys(fields) if field not in self._parsed]
        if not new:
            return True
        text = self._heading + self._gap.join(new) + self._layout.ending
        ads = list(parse_ads(text, "", self._layout.form))
        if len(ads) != len(new) or set(map(len, ads)) != {1}:
            return False
        self._parsed.update(zip(new, (next(ad.items()) for ad in ads), strict=True))
        return True


def _json_literals(listed: str) -> list[Any] | None:
    """Only strings or numbers that JSON spells as ClassAds do."""
    try:
        cells: list[Any] = json.loads(f"[{listed}]")
    except (ValueError, RecursionError):
        return None
    if re.fullmatch(r"[-0-9., \n]*", listed):
        return cells if max(cells) < _LARGEST and min(cells) > -_LARGEST else None
    is_plain = "\\" not in listed and '"/Expr(' not in listed
    return cells if is_plain and set(map(type, cells)) == {str} else None


def _xml_literals(listed: str) -> list[Any] | None:
    """The whole numbers, or else the strings that have nothing to unescape."""
    if listed.startswith("<i>"):
        return list(map(int, re.findall(r"(?m)^<i>(0|-?[1-9][0-9]{0,17})</i></a>,?$", listed)))
    return re.findall(r"(?m)^<s>([ -%'-;=?-\[\]-~]*)</s></a>,?$", listed)


_LAYOUTS = (
    _Layout(
        form="long",
        heading="",
        between_fields="\n",
        between_ads=r"\n(?:\n|\*\*\*.*\n)",
        ending="",
        after_name="=",
        literals=_json_literals,
    ),
    _Layout(
        form="new",
        heading=r"\{\n\[ ",
        between_fields="; ",
        between_ads=r" \]\n,\n\[ ",
        ending=" ]}",
        after_name=" = ",
        literals=_json_literals,
    ),
    _Layout(
        form="json",
        heading=r'\[\n\{\n  "',
        between_fields=',\n  "',
        between_ads=r'\n\}\n,\n\{\n  "',
        ending="}]",
        after_name='": ',
        literals=_json_literals,
    ),
    _Layout(  # an ad to a line
        form="json",
        heading=r'\{"',
        between_fields=',"',
        between_ads=r'\}\n\{"',
        ending="}",
        after_name='": ',
        literals=_json_literals,
    ),
    _Layout(
        form="xml",
        heading=r'<\?xml[^<]*<!DOCTYPE[^<]*<classads>\n+<c>\n    <a n="',
        between_fields='\n    <a n="',
        between_ads=r'\n</c>\n+<c>\n    <a n="',
        ending="</c></classads>",
        after_name='">',
        literals=_xml_literals,
    ),
)

"""Reading files of ads, in whichever form HTCondor's tools wrote them."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Final

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import ClassAdSyntaxError, Term, parse
from condor_cli.classad.formats.read_new import new_ads
from condor_cli.classad.syntax.literals import is_name
from condor_cli.errors import Origin, UserError
from condor_cli.text import read_text

FORMS: Final = ("auto", "long", "new", "json", "jsonl", "xml")

_REMEMBERED_LINES = 50_000


def read_ads(path: str, form: str | None = None) -> Iterator[Ad]:
    return parse_ads(read_text(path), "(stdin)" if path == "-" else path, form)


def parse_ads(text: str, name: str, form: str | None = None) -> Iterator[Ad]:
    """The ads in `text`, which errors call `name`."""
    form = form_of(text, form)
    if form == "long":
        return _old_ads(text, name)
    if form == "new":
        return new_ads(text, name)
    if form == "xml":
        from condor_cli.classad.formats.read_xml import xml_ads

        return xml_ads(text, name)
    from condor_cli.classad.formats.read_json import json_ads

    return json_ads(text, name)


def form_of(text: str, given: str | None) -> str:
    form = (given or "auto").lower()
    if form not in FORMS:
        raise UserError(f"'{form}' is not a form of ad file.", remedy=f"Use {', '.join(FORMS)}.")
    return _detect(text) if form == "auto" else form.replace("jsonl", "json")


def _detect(text: str) -> str:
    start = re.match(r"(?:\s|(?:#|//)[^\n]*\n)*(.?)\s*(.?)", text[:65536])
    first, second = start.groups() if start else ("", "")
    if first == "<":
        return "xml"
    if first + second in ("[{", "[]", '{"', "{}"):
        return "json"
    return "new" if first in ("[", "{", "/") else "long"


def _old_ads(text: str, name: str) -> Iterator[Ad]:
    """`Name = expression` lines. Most lines recur from ad to ad, and are parsed only once."""
    known: dict[str, tuple[str, str, Term]] = {}
    heads: dict[str, tuple[str, str]] = {}
    ad = Ad()
    terms, names = ad.terms, ad.names
    for number, line in enumerate(chain.from_iterable(_batches(text)), 1):
        entry = known.get(line)
        if entry is None:
            head, equals, source = line.partition("=")
            if not (equals and head in heads):
                content = line.strip()
                if content[:1] == "#":
                    continue
                if not content or content.startswith(("***", "-- ")):
                    if terms:
                        yield ad
                        ad = Ad()
                        terms, names = ad.terms, ad.names
                    continue
                heads[head] = _attribute_name(line, Origin(name, number))
            try:
                term = parse(source)
            except ClassAdSyntaxError as error:
                term = _before_remark(source, error, Origin(name, number))
            if len(known) > _REMEMBERED_LINES:
                known.clear()
            known[line] = entry = (*heads[head], term)
        key, spelling, terms[key] = entry
        if key not in names:
            names[key] = spelling
    if terms:
        yield ad


def _batches(text: str) -> Iterator[list[str]]:
    """The lines, some at a time, so that they are never all in memory beside the text."""
    start = 0
    while (end := text.find("\n", start + 2**16)) >= 0:
        yield text[start:end].split("\n")
        start = end + 1
    yield text[start:].split("\n")


def _attribute_name(line: str, where: Origin) -> tuple[str, str]:
    head, equals, _ = line.partition("=")
    spelling = head.strip()
    if not equals or not is_name(spelling):
        raise UserError(
            "this line is not an attribute.",
            where,
            "Write Name = value, a name being letters, digits and _. A blank line ends an ad.",
            source=line[:200],
        )
    return spelling.lower(), spelling


def _before_remark(source: str, error: ClassAdSyntaxError, where: Origin) -> Term:
    """The expression that a semicolon or a comment follows, if that was the only fault."""
    if re.match(r"(;\s*)?(#.*)?$", source[error.offset :]) and source[error.offset :].strip():
        return parse(source[: error.offset], where)
    error.where = where
    raise error

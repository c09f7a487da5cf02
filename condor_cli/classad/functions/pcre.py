"""Patterns in PCRE's dialect, matched against bytes under a time limit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from condor_cli.classad.values import to_bytes
from condor_cli.text import encode

_FIRST_LIMIT = 1.0  # seconds for one match
_LATER_LIMIT = 0.002  # once a pattern has run away, since it may be tried on many more rows
_MAX_REPEATS = 200_000  # the engine unrolls counted repeats, and nested ones multiply

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_ESCAPES = {"z": r"\Z", "Z": r"(?=\n?\Z)", "e": r"\x1b", "E": "", "N": r"[^\n]", "H": r"[^\t \xa0]"}
_PIECE = (
    r"(?s)\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|\\(?:k[<{']|g\{?)(?P<group>\w+)[>}']?"
    r"|\\x\{(?P<hex>[0-9A-Fa-f]{1,2})\}"
    r"|\\[pP]\{[^{}]*\}|\\(?P<escape>.)"
    r"|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]?"
    r"|\{(?P<repeats>\d+)(?:,\d*)?\}|\{,\d+\}|(?P<brace>\{)"
)


class BadPattern(Exception):
    """The pattern is not valid, or takes too long to match."""


class Pattern:
    def __init__(self, text: str, options: str) -> None:
        flags = sum(flag for letter, flag in _FLAGS.items() if letter in options.lower())
        source = to_bytes(text)
        self._limit: dict[str, float] = {}
        if re.search(r"[\\(\[{*+?]", source):
            self._compiled = _compile_fully(source, flags)
            self._limit["timeout"] = _FIRST_LIMIT
        else:  # it cannot run away, and the dialects agree, so spare the slow import
            self._compiled = re.compile(source.encode("latin-1"), flags)

    def search(self, text: str) -> bool:
        try:
            return self._compiled.search(encode(text), **self._limit) is not None
        except (TimeoutError, MemoryError):
            raise self._ran_away() from None

    def matches(self, text: str) -> Iterator[re.Match[bytes]]:
        try:
            yield from self._compiled.finditer(encode(text), **self._limit)
        except (TimeoutError, MemoryError):
            raise self._ran_away() from None

    def _ran_away(self) -> BadPattern:
        self._limit["timeout"] = _LATER_LIMIT
        return BadPattern()


@lru_cache(maxsize=512)
def compile_pattern(text: str, options: str) -> Pattern | None:
    try:
        return Pattern(text, options)
    except (BadPattern, re.error):
        return None


def _compile_fully(source: str, flags: int) -> Any:
    import regex

    repeats = 1
    for piece in re.finditer(_PIECE, source):
        count = max(int((piece["repeats"] or "1")[:9]), 1)
        nested = source[piece.start() - 1] == ")"
        repeats = repeats * count if nested else max(repeats, count)
        if count > 65535 or repeats > _MAX_REPEATS:
            raise BadPattern
    try:
        return regex.compile(re.sub(_PIECE, _translate, source).encode("latin-1"), flags)
    except Exception:  # besides its own error, the library raises several others on odd patterns
        raise BadPattern from None


def _translate(piece: re.Match[str]) -> str:
    """A piece of a PCRE pattern as the `regex` library spells it."""
    if piece["quoted"] is not None:
        return re.escape(piece["quoted"])
    if piece["group"]:
        return rf"\g<{piece['group']}>"
    if piece["hex"]:
        return rf"\x{piece['hex']:0>2}"
    if piece["brace"]:  # the library would read {e} as fuzzy matching
        return r"\{"
    return _ESCAPES.get(piece["escape"], piece[0])

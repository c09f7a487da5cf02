"""A job's arguments, in HTCondor's two quotings.

`Args` holds words separated by blanks. In `Arguments`, single quotes also group, and a doubled
one stands for itself. A submit file wraps the second form in double quotes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from condor_cli.errors import UserError

if TYPE_CHECKING:
    from condor_cli.classad.ad import Ad

_BLANKS = " \t\r\n"
_PIECE = r"'((?:[^']|'')*)'(?!')|([^ \t\r\n']+)|([ \t\r\n]+)|'"


def job_arguments(ad: Ad) -> list[str]:
    """The words that follow the executable. Raises UserError for unbalanced quotes."""
    return split_quoted(ad.text("Arguments")) or split_plain(ad.text("Args"))


def split_plain(text: str) -> list[str]:
    """Words separated by ASCII blanks."""
    return text.split() if text.isprintable() else re.findall(r"[^ \t\r\n]+", text)


def split_quoted(text: str) -> list[str]:
    """Words in the syntax of the `Arguments` and `Environment` attributes."""
    if "'" not in text:
        return split_plain(text)
    words: list[str] = []
    word: str | None = None
    for match in re.finditer(_PIECE, text + " "):
        quoted, plain, gap = match.groups()
        if gap:
            if word is not None:
                words.append(word)
            word = None
        elif plain is None and quoted is None:
            raise UserError(
                f"Unbalanced quote starting here: {text[match.start() :]}",
                remedy="Close it, or write '' inside single quotes for a literal one.",
            )
        else:
            word = (word or "") + (plain or quoted.replace("''", "'"))
    return words


def join_quoted(words: Iterable[str]) -> str:
    """The inverse of `split_quoted`. Only blanks and quotes are quoted, as HTCondor does."""
    return " ".join(map(_quote, words))


def _quote(word: str) -> str:
    if not word:
        return "''"
    if word.isprintable() and " " not in word and "'" not in word:
        return word
    return re.sub(r"[ \t\r\n']+", lambda run: "'" + run[0].replace("'", "''") + "'", word)


def wrap(text: str) -> str:
    """Put `Arguments` or `Environment` text in the double quotes of a submit file."""
    return '"' + text.replace('"', '""') + '"'


def unwrap(text: str) -> str:
    """The inverse of `wrap`."""
    inner = text.strip(_BLANKS)[1:]
    end = inner.replace('""', "__").find('"')
    if end < 0:
        raise UserError("Unterminated double-quote.", remedy='End the value with a ".')
    if inner[end + 1 :]:
        raise UserError(
            f"Unexpected characters following double-quote: {inner[end:]}",
            remedy="Wrap the whole value in one pair of double quotes, group words with "
            "'single quotes', and write \"\" for a literal double quote.",
        )
    return inner[:end].replace('""', '"')


def read_arguments(text: str) -> list[str]:
    """The words of a submit file's `arguments`, in either quoting."""
    if text.startswith('"'):
        return split_quoted(unwrap(text))
    if '"' in text:
        bare = text.replace('\\"', "__").find('"')
        if bare >= 0:
            raise UserError(
                f"Found illegal unescaped double-quote: {text[bare:]}",
                remedy="To keep words together, write: arguments = \"one 'two words'\". "
                'For a literal double quote, write \\".',
            )
        text = text.replace('\\"', '"')
    return split_plain(text)

"""A large file that is read by column has the ads, or the mistake, that it has line by line."""

import io
import random
from contextlib import redirect_stdout

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condor_cli.classad.formats import read_columns
from condor_cli.classad.formats.adfiles import parse_ads
from condor_cli.classad.stack import Stack
from condor_cli.classad.table import AdTable
from condor_cli.display.whole_ads import FORMS, ad_form, write_ads
from condor_cli.errors import UserError

NUMBERS = ["1", "-7", "-0", "-0.0", "2.50", "12345678901234567", "0.12345678901234567890123"]
PLAIN = [*NUMBERS, '"a"', '"é, = \udcff"', '""']
OTHER = ["true", "B + 1", "010", "1e3", '"a\\b"', '"a\\""', "1 ", "9" * 19, "{ 1, 2 }", '"a","b"']
OTHER += ["1,2", "", '"a', "null", "NaN", "[]", "1.", "-9223372036854775808", '"\t"']
PRINTABLE = [*NUMBERS, '"a"', '"é"', '""', '"a; b = 1"', '"a,"', '"<&>"', '"a\\b"', '"/Expr(B)/"']
PRINTABLE += ["true", "undefined", "B + 1", '{ 1, "a" }', "[ a = 1; b = 2 ]", '"}"', '"]]>"']
SLIPS = ["", "\n", '"', "\\", ",", "; ", "//", "/*", "<!--", "-->", "<", "}", "]", "0", "\x01"]
ODD_LINES = ["", " ", "# A = 1", "*** end", "A = 2", "a = 3", "C=4", "D = 1;", "D = (", "1 = 2"]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(read_columns, "_BATCH_CHARACTERS", 600)
    monkeypatch.setattr(read_columns, "_FEWEST_ALIKE", 2)


def outcome(read):
    try:
        return list(map(repr, read()))
    except UserError as error:
        return error.cause, error.where


def text_of(chance, values, odd_lines=()):
    lines = []
    for _ in range(100):
        lines += [f"A = {chance.choice(values)}", "B = 1", f"C = {chance.choice(NUMBERS)}"]
        lines += chance.choice([[""], ["D = A", ""]])
    for line in odd_lines:
        place = chance.randrange(len(lines))
        lines[place : place + chance.randrange(2)] = [line]
    return "\n".join(lines)


@settings(max_examples=150)
@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(PLAIN + OTHER), min_size=1, max_size=3),
    st.lists(st.sampled_from(ODD_LINES), max_size=2),
)
def test_the_same_ads_or_the_same_mistake(seed, values, odd_lines):
    text = text_of(random.Random(seed), values, odd_lines)
    by_column = outcome(lambda: read_columns.parse_table(text, "file").ads())
    assert by_column == outcome(lambda: parse_ads(text, "file"))


def test_ads_of_two_shapes_keep_their_order_in_columns():
    text = text_of(random.Random(1), PLAIN)
    table = read_columns.parse_table(text, "file")
    for name in "ABCD":
        assert repr(table.values(name)) == repr([ad.value(name) for ad in parse_ads(text, "file")])


def printed(text, form, **style):
    with redirect_stdout(io.StringIO()) as out:
        write_ads(ad_form(form, **style), [AdTable.of(parse_ads(text, "file"))])
    return out.getvalue()


@settings(max_examples=300)
@given(
    st.integers(0, 999),
    st.sampled_from(FORMS),
    st.lists(st.sampled_from(PRINTABLE), min_size=1, max_size=3),
    st.lists(st.sampled_from(SLIPS), max_size=2),
)
def test_a_printed_form_with_slips_has_the_same_ads_or_mistake(seed, form, values, slips):
    chance = random.Random(seed)
    text = printed(text_of(chance, values), form, compact=seed % 2 == 0)
    for slip in slips:
        place = chance.randrange(len(text))
        text = text[:place] + slip + text[place + chance.randrange(3) :]
    by_column = outcome(lambda: read_columns.parse_table(text, "file").ads())
    assert by_column == outcome(lambda: parse_ads(text, "file"))


@pytest.mark.parametrize("style", [{}, {"compact": True}, {"padded": True}])
@pytest.mark.parametrize("form", [*FORMS, "history"])
def test_what_all_ads_share_is_parsed_once(form, style):
    ads = [f"A = {n}\nRank = A + 1\n" for n in range(200)]
    if form == "history":
        text = "".join(f"{ad}*** ProcId = {n}\n" for n, ad in enumerate(ads))
    else:
        text = printed("\n".join(ads), form, **style)
    table = read_columns.parse_table(text, "file")
    assert table.values("Rank") == list(range(1, 201))
    assert isinstance(table, Stack)
    assert len(set(map(id, table.column("Rank")[:100]))) == 1

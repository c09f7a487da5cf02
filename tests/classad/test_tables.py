"""Evaluating by column gives what evaluating each ad alone gives."""

import random
import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condor_cli.classad.ad import MISSING, Ad
from condor_cli.classad.cells import all_same, cell_keys, same_cell
from condor_cli.classad.eval.evaluate import evaluate
from condor_cli.classad.expr import parse
from condor_cli.classad.syntax.unparser import spell_value
from condor_cli.classad.table import FEWEST_BY_COLUMN, AdGroup, AdTable

NAMES = ["A", "B", "C"]
EXPRESSIONS = [
    *NAMES,
    "A + 1",
    "A =?= B",
    "string(B)",
    "{A, C}[1]",
    "{A, B}",
    "[x = A].x",
    'eval("B")',
    "MY.C ?: TARGET.Back",
    "TARGET.Back",
    "1 + 1",
    "strcat(unparse(A), B)",
    "isUndefined(A) || C > 0",
]
LITERALS = [MISSING, None, True, False, 0, 1, 1.0, 0.0, -0.0, "a", "A"]
cells = st.sampled_from(LITERALS) | st.sampled_from(EXPRESSIONS).map(parse)


@st.composite
def groups(draw):
    size = draw(st.integers(1, 4))
    shared = draw(st.dictionaries(st.sampled_from(NAMES), cells))
    column = st.lists(cells, min_size=size, max_size=size)
    return AdGroup(Ad(shared), size, draw(st.dictionaries(st.sampled_from(NAMES), column)))


tables = st.lists(groups(), min_size=1, max_size=3).map(AdTable)


@settings(max_examples=500)
@given(tables, st.sampled_from(EXPRESSIONS), st.booleans())
def test_a_column_of_values_equals_the_ads_own(table, text, matched):
    target = Ad({"Back": parse("TARGET.B"), "C": 7}) if matched else None
    by_column = table.evaluate(parse(text), target)
    one_by_one = [evaluate(parse(text), ad, target) for ad in table.ads()]
    assert list(map(spell_value, by_column)) == list(map(spell_value, one_by_one))


OPERANDS = [
    *NAMES * 3,
    *'MY.A Absent CurrentTime 0 2 -3 0.5 true undefined error "a" {1,"a"} {A} time()'.split(),
    "ifThenElse(A, B, 1)",
]
FORMS = [
    *(f"({{}} {symbol} {{}})" for symbol in "== != < >= =?= =!= + - * / % & && || ?:".split()),
    *("{} && {} && {}", "{} || {} || {}", "{} - {} + {}", "(!({}))", "(-({}))", "isError({})"),
    *("strcat({}, {})", "member({}, {})", "split({})", "size({}, {})", "regexp({}, {})"),
    *('regexp("^a", {})', 'regexp("(a|b)$", {}, "i")', 'regexp("(", {})'),
]
formulas = st.recursive(
    st.sampled_from(OPERANDS),
    lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part, part),
    max_leaves=9,
)
PALETTES = [
    [0, 1, 2, 7],
    [-7, 0, 3, 2**62, -(2**63), 2**53 + 1],
    [0.0, -0.0, 1.5, float(2**53), 1e308],
    ["a", "A", "b", "_", "", "a b"],
    ["a", "é", "É", "\udcff"],
    [True, False],
    [MISSING, 1, 2],
    LITERALS,
    [1, *map(parse, ["A + 1", "C", "{B}", "error"])],
]


@st.composite
def long_tables(draw):
    """Most columns are of one type, as those are what Python's own operators are used on."""
    chance = random.Random(draw(st.integers(0, 99)))
    palettes = [draw(st.sampled_from(PALETTES))] * 2 + [draw(st.sampled_from(PALETTES))]
    columns = {
        name: chance.choices(palette[: chance.choice([1, 99, 99])], k=FEWEST_BY_COLUMN)
        for name, palette in zip(NAMES, palettes, strict=True)
    }
    return AdTable([AdGroup(Ad(), FEWEST_BY_COLUMN, columns)])


def assert_evaluates_as_each_ad_does(table, text):
    by_column = table.evaluate(parse(text), now=5)
    one_by_one = [evaluate(parse(text), ad, now=5) for ad in table.ads()]
    assert list(map(spell_value, by_column)) == list(map(spell_value, one_by_one)), text


@settings(max_examples=300)
@given(long_tables(), formulas)
def test_a_long_table_is_evaluated_an_operator_at_a_time_to_the_same_values(table, text):
    assert_evaluates_as_each_ad_does(table, text)


OTHER_AD = Ad({"C": 7, "Back": parse("TARGET.B"), "Any": parse('eval("TARGET.A")')})


@settings(max_examples=400)
@given(long_tables() | tables, formulas, st.data())
def test_a_table_is_matched_with_one_ad_on_either_side(table, text, data):
    ways = st.sampled_from(["A", "TARGET.A", "target.C", "Back", "TARGET.Back", "Any", "TARGET.No"])
    term = parse(re.sub(r"(?<!\.)\bA\b", lambda _: data.draw(ways), text))
    as_my = [spell_value(evaluate(term, ad, OTHER_AD, 5)) for ad in table.ads()]
    as_target = [spell_value(evaluate(term, OTHER_AD, ad, 5)) for ad in table.ads()]
    assert list(map(spell_value, table.evaluate(term, OTHER_AD, 5))) == as_my
    assert list(map(spell_value, table.evaluate(term, now=5, my=OTHER_AD))) == as_target


@pytest.mark.parametrize("palette", PALETTES)
def test_every_operator_on_every_pair_of_values(palette):
    pairs = list(product(palette, repeat=2)) * 8
    columns = dict(zip("AB", zip(*pairs, strict=True), strict=True))
    table = AdTable([AdGroup(Ad({"C": 2}), len(pairs), columns)])
    for form in FORMS:
        assert_evaluates_as_each_ad_does(table, form.format("A", "B", "C"))
        assert_evaluates_as_each_ad_does(table, form.format("A", "C", "B"))


@given(tables)
def test_rows_share_a_class_exactly_when_their_terms_are_the_same(table):
    terms = [repr([ad.terms.get(key, MISSING) for key in "ab"]) for ad in table.ads()]
    expected = {tuple(row for row, other in enumerate(terms) if other == own) for own in terms}
    assert set(map(tuple, table.classify(["A", "B"]))) == expected


@given(st.lists(st.sampled_from([0, 0.0, -0.0, False, 1, 1.0, True, "1", None]), min_size=1))
def test_cells_are_the_same_only_if_they_print_alike(cells):
    texts = list(map(spell_value, cells))
    keys = cell_keys(cells)
    assert list(map(keys.index, keys)) == list(map(texts.index, texts))
    assert all_same(cells) == (len(set(texts)) == 1)
    assert same_cell(cells[0], cells[-1]) == (texts[0] == texts[-1])


def test_negative_zero_keeps_its_sign_among_zeros(terminal):
    zeros = ["0.0", "-0.0", "0.0", "-0.0"]
    start = "executable = /bin/true\nhold = true\n+Zero = $(z)\n"
    for number, queue in enumerate(["in 0.0", "in -0.0", "in 0.0 -0.0"]):
        terminal.write(f"{number}.sub", f"{start}queue z {queue}\n")
        terminal.out(f"condor_submit {number}.sub")
    lines = terminal.out("condor_q -l").splitlines()
    assert [line.removeprefix("Zero = ") for line in lines if line.startswith("Zero")] == zeros
    assert terminal.out("condor_q -af:r Zero").split() == zeros

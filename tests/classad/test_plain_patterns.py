import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from condor_cli.classad.functions.pcre import compile_pattern

patterns = st.lists(st.sampled_from([*"ab1.^$|*+? #é", r"\.", r"\d"]), max_size=6).map("".join)


def spans(pattern, text):
    return pattern and [match.span() for match in pattern.matches(text)][:1]


@settings(max_examples=400)
@given(patterns, st.text("abAB1.\n é", max_size=8), st.sampled_from(["", "i", "m", "s"]))
def test_a_plain_pattern_matches_as_it_does_inside_a_group(source, text, options):
    assume(not re.search(r"[$^][*+?]", source))  # PCRE refuses it, and so does only one engine
    plain, grouped = compile_pattern(source, options), compile_pattern(f"(?:{source})", options)
    assert spans(plain, text) == spans(grouped, text)

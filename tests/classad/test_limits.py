"""Large expressions work, and runaway ones end in a value or a refusal."""

import pytest


def value(terminal, expression, **attributes):
    lines = [f"{name} = {text}" for name, text in {"E": expression, **attributes}.items()]
    terminal.write("my.ad", "\n".join(lines))
    return terminal.out("classad_eval -quiet -file my.ad E")


def ladder(step, last, length=60):
    rungs = {f"A{n}": step.replace("@", f"A{n + 1}") for n in range(length)}
    return rungs | {f"A{length}": last}


@pytest.mark.parametrize(("operator", "expected"), [("||", "true"), ("&&", "false"), ("+", "1")])
def test_long_chains(terminal, operator, expected):
    assert value(terminal, operator.join(f"(X == {n})" for n in range(3000)), X=2999) == expected


def test_a_long_string(terminal):
    assert value(terminal, "size(strcat(S, S))", S=f'"{"x" * 2**20}"') == str(2**21)


def test_deep_nesting_within_the_limit(terminal):
    assert value(terminal, "ifThenElse(" * 990 + "X" + " + 1, 7, 0)" * 990, X=1) == "7"


@pytest.mark.parametrize(
    "expression",
    [
        "(" * 20_000 + "1" + ")" * 20_000,
        "!" * 20_000 + "1",
        "(" * 50 + "a" + (".a" * 900 + ")") * 50,
    ],
    ids=["parentheses", "operators", "selections"],
)
def test_deeper_nesting_is_refused(terminal, expression):
    terminal.write("my.ad", f"A = 1\nE = {expression}\n")
    message = terminal.error("classad_eval -file my.ad E")
    assert "my.ad, line 2: invalid expression: it is nested more than 1000 levels" in message
    assert len(message) < 500


def test_references_that_branch_are_evaluated_once(terminal):
    assert value(terminal, "A0", **ladder("@ + @", "1")) == str(2**60)


@pytest.mark.parametrize(
    ("expression", "attributes"),
    [
        ("isError(A)", {"A": "B", "B": "A"}),
        ("eval(S)", {"S": '"eval(S) + eval(S)"'}),
        ("A0", ladder("@ + @", "random(2)")),
        ("A0", ladder("strcat(@, @)", '"x"')),
        ("A0[0]", ladder("{@[0] + @[0]}", "{1}")),
        ("A0", ladder("@ + 1", "1", length=10_000)),
        (f'regexp("^(a|aa)+$", "{"a" * 80}b")', {}),
        ('regexp("((a{9999}){9999}){999}", "a")', {}),
    ],
    ids="circle eval random string list chain backtracking repeats".split(),
)
def test_runaways_are_errors(terminal, expression, attributes):
    assert value(terminal, expression, **attributes) == "error"

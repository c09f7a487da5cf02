"""classad_eval, ad files and -explain, as users meet them."""

import json
import os
import pty
import re

import pytest


def test_arguments_take_effect_in_order(terminal):
    terminal.replay("""
        $ classad_eval 'x = y' x 'y = 7; zz = "a\\tb"' 'x / 2.0' -quiet '[ x = 6 ]' x '[a = 1].a' -1
        [ x = y ]
        undefined
        [ x = y; y = 7; zz = "a\\tb" ]
        3.500000000000000E+00
        6
        1
        -1
    """)


def test_a_gpu_is_judged_by_the_limits_of_the_job(terminal):
    terminal.write("job.ad", "Least = 7\nWanted = Capability >= Least\n")
    terminal.write("slot.ad", "[ G0 = [Capability = 8]; G1 = [Capability = 6]; Free = {G0, G1} ]")
    command = "classad_eval -quiet -file job.ad -target-file slot.ad"
    assert terminal.out(f"{command} 'countMatches(MY.Wanted, TARGET.Free)'") == "1"


def test_debug_traces_only_what_is_evaluated(terminal):
    result = terminal.run("classad_eval -quiet -debug 'a = 2; b = a * 2' 'debug(b > 3 || c)'")
    assert result.stdout == "true\n"
    assert [line.removeprefix("Classad debug: ") for line in result.stderr.splitlines()] == [
        "a --> 2",
        "b --> 4",
        "b > 3 || c --> TRUE",
    ]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("pow(-3, 3)", "-27"),
        ("pow(3, 39)", str(3**39)),
        ("pow(2, 64)", "error"),
        ('int("9223372036854775807")', "9223372036854775807"),
        ("quantize(-2, 2)", "-2"),
        ('stringListAvg("1,2") == 1.5', "true"),
        ('regexp("a", "A", "I")', "true"),
        (r'regexp("\\Qa.b\\E\\z", "a.b") && !regexp("a{e}", "b")', "true"),
        ('relTime("2h30m") + relTime(strcat("1", ":00"))', 'relTime("02:31:00")'),
        ('formatTime(10000000000, "%Y")', '"2286"'),
    ],
)
def test_right_answers_where_htcondor_has_faults(terminal, expression, expected):
    assert terminal.out(["classad_eval", "-quiet", expression]) == expected


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("a > 1 and b", "Write &&"),
        ("a > 4GB", "'4GB' is not a number"),
        ("a == “x”", "curly"),
        ('a == "x', "never closed"),
        ("99999999999999999999", "64 bits"),
    ],
)
def test_mistakes_are_named(terminal, expression, words):
    message = terminal.error(["classad_eval", expression])
    assert words in message and "^" in message


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbf# saved\r\n\r\n  A=1;\r\nb = "x" # why\r\n\r\n',
        b'\n-- Schedd: peer : <127.0.0.1:9618>\nA = 1\nb = "x"\n*** Offset = 0\nA = 2\n',
        b'// saved\n[\n A = 1; /* ] */\n b = "x";\n]\n[ A = 2 ]',
        b'\xef\xbb\xbf[\r\n{"A": 1,\r\n "b": "x"}\r\n]\r\n',
        b'// saved [1\n{"A": "/Expr(1)/", "b": "x"}\n\n{"A": 2}\n',
        b'\n<?xml version="1.0"?><classads><c><a n="A"><i>1</i></a>'
        b'<a n="b"><s>x</s></a></c></classads>',
    ],
)
def test_ad_files_as_people_save_them(terminal, content):
    terminal.write("my.ad", content)
    assert terminal.out("classad_eval -file my.ad a") == '[ A = 1; b = "x" ]\n1'


@pytest.mark.parametrize(
    "content",
    [
        "A = 1\nB = 2\nC = 3 +\n",
        "A = 1\nB = 2\nC: 3\n",
        "[ A = 1;\nB = 2;\nC = ; ]",
        '[{"A": 1,\n"B": 2,\n"C": }]',
        '<classads><c>\n<a n="A"><i>1</i></a>\n<a n="B"><i>x</i></a></c></classads>',
    ],
)
def test_a_fault_in_an_ad_file_has_its_line(terminal, content):
    terminal.write("my.ad", content)
    assert "my.ad, line 3:" in terminal.error("classad_eval -file my.ad A")


JOB = {
    "ClusterId": 1,
    "ProcId": 0,
    "Limit": 2,
    "Name": "[bold]x\x1b[2J",
    "Big": "/Expr(Used > Limit * 1024)/",
    "Hold": '/Expr(Name != "" && (Big || Limit > 1 || Big))/',
}


def test_explain_follows_references(terminal):
    terminal.write("job.json", json.dumps([JOB | {"Name": "x"}]))
    terminal.replay("""
        $ condor_q -jobads job.json -explain Hold
        1.0:
          Hold  -->  true
            Name != "" && (Big || Limit > 1 || Big)  -->  true
              Name != ""  -->  true
                Name  -->  "x"
              Big || Limit > 1 || Big  -->  true
                Big  -->  undefined
                  Used > Limit * 1024  -->  undefined
                    Used  -->  undefined  (not set)
                    Limit * 1024  -->  2048
                      Limit  -->  2
                Limit > 1  -->  true
                  Limit  -->  2
                Big  -->  undefined  (not needed)
    """)


def test_explain_on_a_terminal_leaves_text_as_text(terminal):
    terminal.write("job.json", json.dumps([JOB]))
    reader, writer = pty.openpty()
    process = terminal.start("condor_q -jobads job.json -explain 'size(Name)'", stdout=writer)
    assert process.wait() == 0
    shown = os.read(reader, 65536).decode()
    os.close(reader)
    os.close(writer)
    assert "\x1b[2J" not in shown
    assert '└── Name  -->  "[bold]x' in re.sub(r"\x1b\[[\d;]*m", "", shown)

"""Quoting round-trips, and columns give what one job at a time gives."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condor_cli.classad.ad import Ad
from condor_cli.classad.expr import unparse
from condor_cli.config.folder import StateFolder
from condor_cli.config.knobs import load_config
from condor_cli.errors import UserError
from condor_cli.jobs.arguments import job_arguments, join_quoted, read_arguments, wrap
from condor_cli.jobs.environment import join_environment, read_environment
from condor_cli.submit.ads import JobAds
from condor_cli.submit.description import Additions, Description, Submitter
from condor_cli.submit.keywords import KEYWORDS, SECTIONS
from condor_cli.submit.values import MIB, quantity

WORDS = st.text("ab '\"\\\t\n=;é", max_size=6)
VALUES = """0|1|2|007|-3|1.5|2GB|true|false|undefined|a|a+1|"a"|""|'a'|YES|local|in|/dev/null|
    http://a/b|A=1|SIGINT|(|a,b||a  b|"x 'y z'"|"x y"|NO""".replace("\n", "").split("|")
COMMON = """arguments output input log hold priority request_memory request_cpus request_gpus
    transfer_input_files should_transfer_files environment requirements max_retries +A""".split()


@given(st.lists(WORDS, max_size=4))
def test_arguments_survive_quoting(words):
    assert read_arguments(wrap(join_quoted(words))) == words
    assert job_arguments(Ad({"Arguments": join_quoted(words)})) == words


@given(st.dictionaries(st.text("AB_", min_size=1, max_size=3), WORDS, max_size=3))
def test_variables_survive_quoting(variables):
    assert read_environment(wrap(join_environment(variables))) == variables


@given(st.integers(1, 10**12))
def test_a_quantity_is_the_least_that_is_enough(kibibytes):
    mebibytes = quantity(f"{kibibytes} KB", MIB)
    assert (mebibytes - 1) * 1024 < kibibytes <= mebibytes * 1024


def test_no_command_is_listed_twice():
    assert sum(map(len, SECTIONS.values())) == len(KEYWORDS)


@pytest.fixture(scope="module")
def ads_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("submit")
    (folder / "in").write_text("x" * 5000)
    submitter = Submitter(load_config(StateFolder(str(folder)), {}), "alice", str(folder), {}, 1)

    def ads_of(lines):
        text = "\n".join(["executable = /bin/sh", *lines])
        ads = JobAds(Description(text, "job.sub"), submitter, itertools.count(1).__next__)
        try:
            groups = [group for _, group in ads.groups(Additions())]
        except UserError:
            return None
        jobs = (group.ad(row) for group in groups for row in range(group.size))
        return [{name: unparse(term) for name, term in job.items()} for job in jobs]

    return ads_of


@settings(max_examples=400)
@given(st.data())
def test_jobs_submitted_together_equal_jobs_submitted_alone(ads_of, data):
    others = sorted(KEYWORDS.keys() - {"executable"})
    commands = st.sampled_from(COMMON) | st.sampled_from(others)
    names = data.draw(st.lists(commands, min_size=1, max_size=3, unique=True))
    row = st.tuples(*[st.sampled_from(VALUES)] * len(names))
    rows = data.draw(st.lists(row, min_size=2, max_size=4))
    statements = [[*map("{} = {}".format, names, values), "queue"] for values in rows]
    alone = list(map(ads_of, statements))
    if None in alone:
        assert ads_of(itertools.chain(*statements)) is None
    good = [index for index, ads in enumerate(alone) if ads]
    if good:
        together = ads_of(line for index in good for line in statements[index])
        assert together == [alone[index][0] for index in good]

"""Blocks are only a quicker way to the same ads: every listing is the same without them."""

import random
import sqlite3
from contextlib import closing

import pytest

VALUES = ("1", "1.0", "true", "-0.0", '"1"', '"é"', "undefined", "Seed + 1", "{ 1, Seed }")


def stored(terminal, statement):
    with closing(sqlite3.connect(terminal.state / "queue.db")) as database, database:
        return database.execute(statement).fetchall()


def assert_blocks_change_nothing(terminal, source, *listings):
    def outputs():
        steady = "grep -vE 'ServerTime|^-- Schedd'"
        return [terminal.out(f"{listing} | {steady}") for listing in listings]

    assert (source,) in stored(terminal, "SELECT DISTINCT source FROM blocks")
    with_blocks = outputs()
    stored(terminal, "DELETE FROM blocks")
    assert with_blocks == outputs()
    return with_blocks


def unlike_clusters(count, *lines):
    chance = random.Random(7)
    return "\n".join(lines) + "".join(
        f"\nexecutable = /bin/{('true', 'echo')[n % 2]}"
        f'\n+Seed = {n}\n+Odd{n % 5} = {chance.choice(VALUES)}\n+Tag = "t{n}.$(Process)"\n'
        f"queue {chance.choice((1, 1, 1, 2, 3)) if n != 99 else 70}"
        for n in range(count)
    )


def test_queued_clusters(terminal):
    terminal.submit(unlike_clusters(300, "hold = true"))
    terminal.out("condor_qedit -const 'Seed % 7 == 0' Odd1 Seed*2; condor_rm 17 40.0")

    *_, found = assert_blocks_change_nothing(
        terminal,
        "clusters",
        "condor_q -long",
        "condor_q -nobatch",
        "condor_q -const 'Seed % 3 == 0' -af:j Odd0 Odd1 Odd2 GlobalJobId",
        """condor_q -const 'regexp("^t(14|280)[.]0", Tag)' -af Seed Odd1""",
    )
    assert found == "14 28\n280 560"


@pytest.mark.slow
def test_jobs_that_ran_and_forgetting_one(terminal):
    terminal.submit(unlike_clusters(330, "log = log"))
    terminal.out("condor_wait log; condor_preen -remove -const 'Seed == 329'")
    terminal.out("condor_submit -terse executable=/bin/true log=log -queue 1; condor_wait log")
    listings = "condor_history -long", "condor_history -forwards -const 'Seed % 2' -af Tag Odd3"
    blocks = stored(terminal, "SELECT * FROM blocks")
    assert_blocks_change_nothing(terminal, "history", *listings)

    with closing(sqlite3.connect(terminal.state / "queue.db")) as database, database:
        database.executemany("INSERT INTO blocks VALUES (?, ?, ?, ?)", blocks)
    assert b"t21.0" in (terminal.state / "queue.db").read_bytes()
    terminal.out("condor_preen -remove -const 'Seed == 21'")
    assert b"t21.0" not in (terminal.state / "queue.db").read_bytes()
    assert_blocks_change_nothing(terminal, "history", *listings)


def test_advertised_ads_that_are_replaced_and_withdrawn(terminal):
    chance = random.Random(7)

    def advertise(numbers, generation):
        ads = (
            f'Name = "s{n}"\nSeed = {n}\nGeneration = {generation}\nState = "Owner"\n'
            f"Odd{n % 5} = {chance.choice(VALUES)}\n"
            for n in numbers
        )
        terminal.out("condor_advertise -multiple UPDATE_STARTD_AD", input="\n".join(ads))

    advertise(range(1100), 1)
    advertise(range(250, 260), 2)
    terminal.out("condor_advertise INVALIDATE_STARTD_ADS", input='Name = "s255"')
    terminal.out("condor_advertise INVALIDATE_STARTD_ADS", input="Requirements = Seed % 100 == 51")
    terminal.out("condor_advertise MERGE_STARTD_AD", input='Name = "s700"\nGeneration = 2')

    *_, found = assert_blocks_change_nothing(
        terminal,
        "advertised",
        "condor_status -const Generation -long",
        "condor_status -const Generation -json",
        "condor_status -sort no -long | grep -E '^(Name|Seed|Odd.|Generation) |^$'",
        "condor_status -const 'Generation == 2' -af Seed",
    )
    assert found.split() == [str(n) for n in (*range(250, 260), 700) if n not in (251, 255)]


def test_a_withdrawn_ad_does_not_show_through_the_one_that_gets_its_row(terminal):
    def advertise(letter, count):
        ads = (f'Name = "{letter}{n}"\nSeed = {n}\nOnly{letter} = 1\n' for n in range(count))
        terminal.out("condor_advertise -multiple UPDATE_STARTD_AD", input="\n".join(ads))

    def withdraw(requirements):
        query = f"Requirements = {requirements}"
        terminal.out("condor_advertise INVALIDATE_STARTD_ADS", input=query)

    advertise("a", 100)
    withdraw("Seed >= 90")
    assert terminal.out("condor_status -const Onlya -af Seed | tail -1") == "89"
    advertise("b", 2)
    assert terminal.out("condor_status -const Onlyb -af Name Onlya") == "b0 undefined\nb1 undefined"
    withdraw("Seed > 0")
    assert terminal.out("condor_status -const 'Seed >= 0' -af Name") == "a0\nb0"
    assert stored(terminal, "SELECT * FROM blocks") == []

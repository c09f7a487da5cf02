"""Random work on the stored queue agrees with the same work on a plain dict of ads."""

import random
from collections import Counter

import pytest

from condor_cli.classad.ad import MISSING, Ad
from condor_cli.classad.expr import parse
from condor_cli.classad.table import AdGroup
from condor_cli.config.folder import StateFolder
from condor_cli.jobs.holds import Reason
from condor_cli.jobs.ids import job_id
from condor_cli.jobs.selection import Selection
from condor_cli.jobs.transitions import Action, transition
from condor_cli.pool.pool import Pool
from condor_cli.pool.staging import stage_cluster
from condor_cli.store.tallies import read_tallies

CELLS = [MISSING, None, True, 1, 1.0, "x", 'é\udcff"\\', parse("A + 1"), parse("{1, 2}")]
NAMES = ["A", "B", "C"]


def random_changes(rng):
    return {name: rng.choice(CELLS) for name in rng.sample(NAMES, rng.randint(1, 3))}


def submit(pool, rng, model):
    cluster = pool.reserve_cluster()
    groups = []
    for _ in range(rng.randint(1, 3)):
        size = rng.choice([1, 1, 2, 5, 700])
        shared = Ad({"JobStatus": 1, "QDate": 5, "EnteredCurrentStatus": 5, **random_changes(rng)})
        columns = {
            name: rng.choices(CELLS, k=size) for name in rng.sample(NAMES, rng.randint(0, 2))
        }
        groups.append(AdGroup(shared, size, columns))
    ads = [group.ad(row) for group in groups for row in range(group.size)]
    for proc, ad in enumerate(ads):
        ad.update({"ClusterId": cluster, "ProcId": proc, "TotalSubmitProcs": len(ads)})
        ad["GlobalJobId"] = f"{pool.config.hostname}#{cluster}.{proc}#5"
        model[job_id(cluster, proc)] = ad
    with pool.transaction() as txn:
        txn.add_cluster(stage_cluster(pool, cluster, groups))


def change(pool, rng, model, history):
    ids = sorted(rng.sample(sorted(model), min(len(model), rng.choice([1, 3, 400]))))
    action = rng.choice([None, None, Action.HOLD, Action.RELEASE, Action.START, Action.REMOVE])
    changes, reason = random_changes(rng), Reason("why", 1)
    with pool.transaction() as txn:
        if action:
            txn.apply(txn.fetch(ids), action, reason)
        else:
            txn.edit(txn.fetch(ids), changes)
    for job in ids:
        model[job].update(
            transition(model[job], action, reason, txn.now) or {} if action else changes
        )
        if action is Action.REMOVE:
            history[job] = model.pop(job)


def contents(ad):
    return sorted((name, repr(term)) for name, term in ad.items())


def assert_agrees(pages, model):
    pages = list(pages)
    expected = [contents(ad) for ad in model.values()]
    assert [job for page in pages for job in page.ids] == list(model)
    assert [contents(ad) for page in pages for ad in page.ads()] == expected
    by_group = (group.take(range(group.size)) for page in pages for group in page.groups)
    assert [contents(g.ad(row)) for g in by_group for row in range(g.size)] == expected
    for key in ("a", "b", "procid", "holdreason"):
        column = [repr(cell) for page in pages for cell in page.column(key)]
        assert column == [repr(ad.terms.get(key, MISSING)) for ad in model.values()]


@pytest.mark.parametrize("seed", range(4))
def test_the_queue_and_history_hold_what_was_put_in(tmp_path, seed):
    rng = random.Random(seed)
    pool = Pool(StateFolder(str(tmp_path)), is_runner=True)
    model, history = {}, {}
    for _ in range(30):
        if not model or rng.random() < 0.2:
            submit(pool, rng, model)
        else:
            change(pool, rng, model, history)

    reopened = Pool(StateFolder(str(tmp_path)), is_runner=True)
    assert_agrees(reopened.jobs(), model)
    assert_agrees(reopened.history(forwards=True), history)
    assert_agrees(reopened.history(), dict(reversed(history.items())))
    waiting = {job: ad for job, ad in model.items() if ad["JobStatus"] in (1, 5)}
    assert_agrees(reopened.jobs(Selection(statuses=(5, 1))), waiting)
    tallied = {tally.status: tally.jobs for tally in read_tallies(pool.database)}
    assert tallied == Counter(ad["JobStatus"] for ad in model.values())
    uses = "SELECT layer FROM jobs UNION ALL SELECT layer FROM history"
    counted = f"SELECT layer, count(*) FROM ({uses}) WHERE layer GROUP BY layer"
    assert pool.database.rows(counted) == pool.database.rows("SELECT id, users FROM layers")

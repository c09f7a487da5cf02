import json

import pytest

SLEEP = "executable = /bin/sleep\n"


@pytest.fixture
def queue(terminal):
    terminal.configure(START=False)
    return terminal


def test_several_clusters_are_all_listed_as_batches(queue):
    for _ in range(3):
        queue.submit(SLEEP + "queue 2")
    queue.replay("""
        $ condor_q 1 3 | awk '/ID:/ { print $NF }'
        1.0-1
        3.0-1
    """)


def test_a_queue_of_several_pages_is_one_listing(queue):
    queue.submit(SLEEP + 'arguments = $(Process)\n+Tag = "a\\"$(Process)"\nqueue 5000')
    queue.out("condor_hold -constraint 'ProcId % 1000 == 999'")
    ads = json.loads(queue.out("condor_q -json"))
    assert [(ad["ProcId"], ad["Tag"]) for ad in ads] == [(n, f'a"{n}') for n in range(5000)]
    assert [ad["ProcId"] for ad in ads if "HoldReason" in ad] == list(range(999, 5000, 1000))
    queue.replay("""
        $ condor_q -af:h ProcId 'ProcId * 1000' | awk '{ print length }' | uniq
        20
        $ condor_q -nobatch | sed -n '5p; 5004p' | cut -c 1-11
           1.0    a
           1.4999 a
        $ condor_q | awk '/ID:/ { print $8, $9, $10, $11 }'
        4995 5 5000 1.0-4999
        $ condor_q -limit 300 -af ProcId | tail -1
        299
        $ condor_q -hold-codes | awk '/via/ { print $3, $4 }'
        5 1.999
        $ condor_rm 1 >/dev/null; condor_history -since 1.100 -af ProcId | sed -n '1p; $p'
        4999
        101
        $ condor_history -scanlimit 1001 -constraint 'ProcId % 1000 == 999' -af ProcId
        4999
        3999
    """)


def test_other_owners_jobs_are_shown_when_asked_for(queue):
    queue.submit(SLEEP + "queue")
    queue.out("USER=bob LOGNAME=bob condor_submit", SLEEP + "queue")
    queue.replay("""
        $ condor_q -af Owner
        alice
        $ condor_q -allusers -af Owner
        alice
        bob
        $ condor_q 2 -af Owner
        bob
        $ condor_q -submitter bob -af Owner
        bob
        $ _CONDOR_CONDOR_Q_ONLY_MY_JOBS=false condor_q -af ClusterId | wc -l | xargs
        2
        $ condor_q -totals | awk -F ';' '/Total/ { print $1 }'
        Total for query: 1 jobs
        Total for alice: 1 jobs
        Total for all users: 2 jobs
    """)


def test_the_default_view_can_be_configured(queue):
    queue.configure(CONDOR_Q_DASH_BATCH_IS_DEFAULT=False)
    assert "RUN_TIME" in queue.out("condor_q")
    assert "BATCH_NAME" in queue.out("condor_q -batch")


def test_server_time_can_be_used_in_a_constraint(queue):
    queue.submit(SLEEP + "queue")
    assert queue.out("condor_q -constraint 'ServerTime >= QDate' -af ProcId") == "0"


def test_only_this_pool_can_be_named(queue):
    queue.configure(NETWORK_HOSTNAME="box.example.org")
    queue.submit(SLEEP + "queue")
    queue.replay("""
        $ condor_q -name box -pool box.example.org:9618 -af ClusterId
        1
        $ condor_status -pool localhost box -af Name
        slot1@box.example.org
    """)
    assert "cannot reach elsewhere" in queue.error("condor_history -name elsewhere")


def test_another_port_of_this_machine_is_another_pool(terminal):
    terminal.submit("executable = /bin/true\nhold = true\nqueue")
    assert "cannot reach localhost:9620" in terminal.error("condor_rm -pool localhost:9620 -all")
    for query in (
        "condor_q -pool localhost:9618",
        "_CONDOR_COLLECTOR_HOST=peer:9620 condor_q -pool localhost:9620",
    ):
        assert terminal.out(f"{query} -af JobStatus") == "5"


def test_a_log_gives_the_jobs_that_it_tells_of(queue):
    queue.submit(SLEEP + "log = jobs.log\nqueue 2")
    queue.out("condor_hold 1.1")
    queue.replay("""
        $ condor_q -userlog jobs.log -af:j JobStatus
        1.0 1
        1.1 5
        $ condor_history -userlog jobs.log 1.1 -af JobStatus
        5
    """)


def test_sorting_orders_negative_numbers_and_keeps_ads_without_a_key(terminal):
    terminal.write("ads", 'Name = "a"\n\nName = "b"\nN = -2\n\nName = "c"\nN = -10\n')
    assert terminal.out("condor_status -ads ads -sort N -af Name").split() == ["c", "b", "a"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("condor_q -jobads /dev/null -constraint 'a +'", "invalid expression"),
        ("condor_status -ads absent", "cannot read absent"),
        ("echo 'ClusterId = \"1\"' | condor_q -jobads -", "ClusterId is a string"),
        ("condor_history -since '1 2'", "invalid expression"),
        ("condor_history -since 1 -forwards", "cannot be combined"),
        ("condor_q -format '%s %s' Owner", "one conversion"),
        ("condor_q -format %999999999999d ProcId", "too wide"),
        ("condor_q -af:z Owner", "no modifier z"),
        ("condor_q -long:yaml", "not a form"),
        ("condor_q -wide:much", "needs a number"),
        ("condor_q -goodput", "does not support -goodput"),
        ("condor_status -avail -claimed", "cannot be used together"),
        ("condor_history -startd", "does not support -startd"),
    ],
)
def test_a_mistake_prints_only_its_cause(terminal, command, message):
    result = terminal.run(command)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Owner PRINTAS OWNR", "Did you mean OWNER?"),
        ("Owner AS WHO WITDH 5", "Did you mean WIDTH?"),
        ("Owner WIDTH wide", "WIDTH must be AUTO or a number"),
        ("Owner AS", "AS must be followed by a value"),
        ("WHERE Owner ==", "invalid expression"),
    ],
)
def test_a_print_format_mistake_names_its_line(terminal, line, message):
    terminal.write("view.cpf", f"\ufeffSELECT\r\n ProcId\r\n{line}\r\n".encode())
    error = terminal.error("condor_q -pr view.cpf")
    assert "view.cpf, line 3: " in error
    assert message in error


def test_group_by_sorts_numbers_by_value_in_either_direction(terminal):
    terminal.write("ads", "".join(f"ClusterId = {n}\nOdd = {n % 2}\n\n" for n in (2, 9, 10, 11)))
    terminal.write("view.cpf", "SELECT BARE\nClusterId\nGROUP BY\nOdd\nClusterId DESCENDING\n")
    assert terminal.out("condor_q -jobads ads -pr view.cpf").split() == ["10", "2", "11", "9"]


def test_autoclusters_and_batches_span_the_pages_of_a_large_cluster(queue):
    queue.submit(SLEEP + '+JobBatchName = "run$(Process)"\nqueue 12000')
    queue.submit(SLEEP + "request_memory = 2048\nqueue 2")
    queue.replay("""
        $ condor_q -autocluster -af AutoClusterId JobCount RequestMemory JobIds
        1 12000 128 1.0 ... 1.11999
        2 2 2048 2.0 2.1
        $ condor_q -autocluster | tail -n +5 | awk '{ print $1, $2, $3, $4, $5 }'
        1 12000 Vanilla 1 128
        2 2 Vanilla 1 2048
        $ condor_q 1 | awk '/run[0-9]/ { print $2, $NF }'
        run0 1.0-11999
    """)


def test_an_autocluster_has_the_attributes_of_its_own_jobs_as_they_spell_them(terminal):
    held = "executable = /bin/true\nhold = true\n"
    terminal.submit(f"{held}+Need = 5\nrequest_memory = Need * 2\nqueue 2\n")
    terminal.submit(f"{held}request_memory = 10\nqueue\n")
    terminal.submit(f"{held}+NEED = 7\nrequest_memory = NEED\nqueue\n")
    terminal.replay("""
        $ condor_q -autocluster -af:r JobCount RequestMemory Need
        2 Need * 2 5
        1 10 undefined
        1 NEED 7
    """)
    assert terminal.out("condor_q -autocluster -long | grep -i ^need") == "Need = 5\nNEED = 7"
